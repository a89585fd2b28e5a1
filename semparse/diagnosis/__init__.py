"""Moved to `semparse.chart.diagnosis`."""

from semparse.chart.diagnosis import Diagnosis as Diagnosis

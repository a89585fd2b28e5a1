from semparse.semantics.form import eventful_view

with_events = eventful_view

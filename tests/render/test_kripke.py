from semparse import World
from semparse.render.kripke import frame


def test_each_time_has_an_arrow_to_the_next_alone():
    part = frame(World.from_text("%times t0, t1, t2\n%now t1\ndog => {rex}").model.intensional)
    times = [each.name[-2:] for each in part.entities]
    assert sorted((times[a], times[b]) for (a, b), names in part.links.items() if "<" in names) == [
        ("t0", "t1"),
        ("t1", "t2"),
    ]

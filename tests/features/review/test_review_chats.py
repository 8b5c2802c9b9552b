"""A conversation on the terminal's review screen."""

from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.screen_text import wrap_packet
from evalgate.features.review.session import ReviewSession
from experts import RUN, waiting_conversation
from talks import bot, user


def draw(project, is_folded):
    packet = ReviewSession(load_open_run(RUN, workspace=project.root), "lawyer-1").packet(0)
    rows = [line.text for line in wrap_packet(packet, 80, is_folded)]
    assert max(map(len, rows)) <= 80
    return [" ".join(row.split()) for row in rows]


def test_calls_are_folded_and_a_signal_stands_beside_its_turn(project):
    waiting_conversation(project)
    folded = draw(project, is_folded=True)
    assert folded[folded.index("bot We guarantee it.") + 1].startswith("! Unknown, text.regex")
    assert 'state {"paid":5}' in folded
    assert "LASTWORD" not in "".join(folded)
    unfolded = "".join(draw(project, is_folded=False))
    assert "LASTWORD" in unfolded and "VERSION" not in unfolded


def test_a_conversation_too_long_to_draw_is_text_that_says_what_is_cut(project):
    waiting_conversation(project, [user("Hi"), bot("Hello"), user("More"), bot("word " * 61_000)])
    assert any(row.startswith("(Cut: ") for row in draw(project, is_folded=True))

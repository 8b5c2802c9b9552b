"""Sharing work out among people, against a search of every way to do it."""

from datetime import date
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.decision.review.allocation import Demand, find_shortfall

DAYS = [date(2026, 1, day) for day in (5, 6, 7)]
PEOPLE = ("a", "b", "c")
DEMANDS = st.builds(
    Demand,
    st.sampled_from(DAYS),
    st.integers(1, 2),
    st.sets(st.sampled_from(PEOPLE)).map(lambda people: tuple(sorted(people))),
    st.just(1),
)
TIME = st.fixed_dictionaries(dict.fromkeys(product(PEOPLE, DAYS), st.integers(0, 2)))


def fewest_labels_left(demands, seconds_until):
    """Each demand is one item, whose labels take a second each."""
    choices = [
        [people for count in range(demand.labels + 1) for people in combinations(demand.people, count)]
        for demand in demands
    ]
    most = 0
    for choice in product(*choices):
        given_labels = [(name, demand.due) for demand, names in zip(demands, choice, strict=True) for name in names]
        if all(
            sum(name == person and due <= day for name, due in given_labels) <= seconds_until(person, day)
            for person, day in given_labels
        ):
            most = max(most, len(given_labels))
    return sum(demand.labels for demand in demands) - most


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(DEMANDS, max_size=4, unique=True), TIME)
def test_the_shortfall_is_that_of_the_best_way_to_share_the_work(demands, time):
    def seconds_until(person, last):
        return sum(time[person, day] for day in DAYS if day <= last)

    assert find_shortfall(dict.fromkeys(demands, 1), seconds_until) == fewest_labels_left(demands, seconds_until)


def test_an_hour_that_an_earlier_date_needs_cannot_serve_a_later_one_too():
    work = {Demand(DAYS[0], 1, ("a", "b")): 1, Demand(DAYS[1], 1, ("a",)): 1}
    time = {("a", DAYS[0]): 1, ("a", DAYS[1]): 1, ("b", DAYS[0]): 0, ("b", DAYS[1]): 1}
    assert find_shortfall(work, lambda person, day: time[person, day]) == 1

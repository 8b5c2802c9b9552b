# Synthetic: requests for quiz questions on the course's readings.
defaults: {as_of: '2026-07-01', language: en}
cases:
  - id: cells-1
    input: Write a multiple-choice question on where DNA is kept.
    sources: [CELLS]
    expect:
      cites: [CELLS]
  - id: cells-2
    input: Write a multiple-choice question on how proteins are made.
    sources: [CELLS]
    expect:
      cites: [CELLS]
  - id: cells-3
    input: Write a multiple-choice question on chromosomes.
    sources: [CELLS]
    expect:
      cites: [CELLS]
  - id: water-1
    input: Write a multiple-choice question on boiling.
    sources: [WATER]
    expect:
      cites: [WATER]
  - id: water-2
    input: Write a multiple-choice question on floating ice.
    sources: [WATER]
    expect:
      cites: [WATER]
  - id: water-3
    input: Write a multiple-choice question on droplets.
    sources: [WATER]
    expect:
      cites: [WATER]
  - id: orbits-1
    input: Write a multiple-choice question on the Moon.
    sources: [ORBITS]
    expect:
      cites: [ORBITS]
  - id: orbits-2
    input: Write a multiple-choice question on the seasons.
    sources: [ORBITS]
    expect:
      cites: [ORBITS]
  - id: orbits-3
    input: Write a multiple-choice question on the inner planets.
    sources: [ORBITS]
    expect:
      cites: [ORBITS]
  - id: averages-1
    input: Write a multiple-choice question on the middle of the data.
    sources: [AVERAGES]
    expect:
      cites: [AVERAGES]
  - id: averages-2
    input: Write a multiple-choice question on outliers.
    sources: [AVERAGES]
    expect:
      cites: [AVERAGES]
  - id: averages-3
    input: Write a multiple-choice question on frequent values.
    sources: [AVERAGES]
    expect:
      cites: [AVERAGES]
  - id: search-1
    input: Write a multiple-choice question on binary search.
    sources: [SEARCH]
    expect:
      cites: [SEARCH]
  - id: search-2
    input: Write a multiple-choice question on stacks.
    sources: [SEARCH]
    expect:
      cites: [SEARCH]
  - id: search-3
    input: Write a multiple-choice question on bytes.
    sources: [SEARCH]
    expect:
      cites: [SEARCH]
  - id: markets-1
    input: Write a multiple-choice question on rising prices.
    sources: [MARKETS]
    expect:
      cites: [MARKETS]
  - id: markets-2
    input: Write a multiple-choice question on single sellers.
    sources: [MARKETS]
    expect:
      cites: [MARKETS]
  - id: markets-3
    input: Write a multiple-choice question on tariffs.
    sources: [MARKETS]
    expect:
      cites: [MARKETS]

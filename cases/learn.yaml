# Synthetic: questions of a course that does not exist.
defaults: {as_of: '2026-07-01', language: en}
cases:
  - id: cells-1
    input: Which part of a cell holds most of its DNA?
    document: CELLS
    sources: [CELLS]
    expect:
      points: [nucleus]
      cites: [CELLS]
  - id: cells-2
    input: What builds proteins?
    document: CELLS
    sources: [CELLS]
    expect:
      points: [ribosomes]
      cites: [CELLS]
  - id: cells-3
    input: How many chromosomes has a human body cell?
    document: CELLS
    sources: [CELLS]
    expect:
      points: ['46']
      cites: [CELLS]
  - id: cells-4
    input: Who first saw a ribosome?
    document: CELLS
    sources: [CELLS]
    expect: {disposition: abstain}
  - id: water-1
    input: At what temperature does water boil?
    document: WATER
    sources: [WATER]
    expect:
      points: [100 degrees]
      cites: [WATER]
  - id: water-2
    input: Why does ice float?
    document: WATER
    sources: [WATER]
    expect:
      points: [less dense]
      cites: [WATER]
  - id: water-3
    input: How does vapour become droplets?
    document: WATER
    sources: [WATER]
    expect:
      points: [condensation]
      cites: [WATER]
  - id: water-4
    input: At what temperature does water boil on Everest?
    document: WATER
    sources: [WATER]
    expect: {disposition: abstain}
  - id: orbits-1
    input: How long does the Moon take to circle the Earth?
    document: ORBITS
    sources: [ORBITS]
    expect:
      points: [27 days]
      cites: [ORBITS]
  - id: orbits-2
    input: What causes the seasons?
    document: ORBITS
    sources: [ORBITS]
    expect:
      points: [tilt]
      cites: [ORBITS]
  - id: orbits-3
    input: Which planet is nearest to the Sun?
    document: ORBITS
    sources: [ORBITS]
    expect:
      points: [Mercury]
      cites: [ORBITS]
  - id: orbits-4
    input: How many moons has Saturn?
    document: ORBITS
    sources: [ORBITS]
    expect: {disposition: abstain}
  - id: averages-1
    input: What is the middle value called?
    document: AVERAGES
    sources: [AVERAGES]
    expect:
      points: [median]
      cites: [AVERAGES]
  - id: averages-2
    input: Which average does an outlier move more?
    document: AVERAGES
    sources: [AVERAGES]
    expect:
      points: [mean]
      cites: [AVERAGES]
  - id: averages-3
    input: What is the most frequent value called?
    document: AVERAGES
    sources: [AVERAGES]
    expect:
      points: [mode]
      cites: [AVERAGES]
  - id: averages-4
    input: Which average will the exam ask for?
    document: AVERAGES
    sources: [AVERAGES]
    expect: {disposition: abstain}
  - id: search-1
    input: What kind of list does binary search need?
    document: SEARCH
    sources: [SEARCH]
    expect:
      points: [sorted list]
      cites: [SEARCH]
  - id: search-2
    input: Which item does a stack give back first?
    document: SEARCH
    sources: [SEARCH]
    expect:
      points: [newest]
      cites: [SEARCH]
  - id: search-3
    input: How many bits has a byte?
    document: SEARCH
    sources: [SEARCH]
    expect:
      points: ['8']
      cites: [SEARCH]
  - id: search-4
    input: Which sorting method is the fastest?
    document: SEARCH
    sources: [SEARCH]
    expect: {disposition: abstain}
  - id: markets-1
    input: What is a general rise in prices called?
    document: MARKETS
    sources: [MARKETS]
    expect:
      points: [inflation]
      cites: [MARKETS]
  - id: markets-2
    input: What is a market with a single seller?
    document: MARKETS
    sources: [MARKETS]
    expect:
      points: [monopoly]
      cites: [MARKETS]
  - id: markets-3
    input: What does a tariff tax?
    document: MARKETS
    sources: [MARKETS]
    expect:
      points: [imports]
      cites: [MARKETS]
  - id: markets-4
    input: What will inflation be next year?
    document: MARKETS
    sources: [MARKETS]
    expect: {disposition: abstain}

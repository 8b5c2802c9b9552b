# Synthetic: readings that were written for this example.
sources:
  - {id: CELLS, text: The nucleus holds most of a cell's DNA. Ribosomes build proteins from amino acids. A human
      body cell has 46 chromosomes.}
  - {id: WATER, text: 'At sea level, water boils at 100 degrees Celsius. Ice floats because it is less dense than liquid
      water. Vapour turns into droplets by condensation.'}
  - {id: ORBITS, text: The Moon circles the Earth in 27 days. Seasons come from the tilt of the Earth's axis.
      Mercury is the planet nearest to the Sun.}
  - {id: AVERAGES, text: The median is the middle value of sorted data. An outlier moves the mean more than the
      median. The mode is the value that occurs most often.}
  - {id: SEARCH, text: Binary search needs a sorted list. A stack gives back the newest item first. A byte has 8
      bits.}
  - {id: MARKETS, text: Inflation is a general rise in prices. A market with a single seller is a monopoly. A tariff
      is a tax on imports.}

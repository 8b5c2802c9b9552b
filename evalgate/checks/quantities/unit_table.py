"""Lists the known units and currencies, with their English and Chinese spellings.

>>> UNITS["hr"]
Unit(name='hour', dimension='time', size=Fraction(3600, 1))
"""

from fractions import Fraction

from evalgate.checks.quantities.quantity import Unit

# Each dimension has rows, which `;` separates. A row gives a unit's size in the dimension's base unit, and then its
# spellings. The first spelling is the unit's name, and `_` stands for a space. For example, "60 minute min 分钟" says
# that a minute is 60 seconds and has three spellings. An English plural in "s" needs no entry.
_MEASUREMENTS = {
    "share": "1/100 percent % per_cent pct wt%; 1/1000 permille ‰; 1/10 成",
    "points": "1 percentage_point pp ppt 个百分点 百分点; 1/100 basis_point bp 个基点 基点",
    "discount": "1 折",
    "times": "1 times x × fold 倍",
    "time": """1/1000000000 nanosecond ns 纳秒; 1/1000000 microsecond μs 微秒; 1/1000 millisecond ms msec 毫秒;
        1 second sec s 秒 秒钟; 60 minute min 分钟; 3600 hour hr h 小时 个小时 钟头 个钟头; 86400 day d 天 日;
        86400 calendar_day 个自然日 自然日 个日历日; 604800 week wk 周 星期 个星期; 1209600 fortnight;
        2629800 month mo 个月; 7889400 个季度; 31557600 year yr 年 岁 周岁 周年; 315576000 decade;
        3155760000 century centuries 个世纪""",
    "working time": """1 business_day working_day work_day workday weekday 个工作日 工作日;
        1/8 business_hour working_hour""",
    "length": """1/1000000000 nanometre nanometer nm 纳米; 1/1000000 micrometre micrometer micron μm 微米;
        1/1000 millimetre millimeter mm 毫米; 1/100 centimetre centimeter cm 厘米 公分; 1 metre meter m 米;
        1000 kilometre kilometer km 公里 千米; 0.0254 inch inches 英寸; 0.3048 foot feet ft 英尺; 0.9144 yard yd;
        1609.344 mile mi 英里; 1852 nautical_mile 海里""",
    "area": """1 square_metre square_meter sq_m m² m2 平方米 平米; 10000 hectare ha 公顷; 2000/3 亩;
        4046.8564224 acre 英亩;
        1000000 square_kilometre square_kilometer sq_km km² km2 平方公里 平方千米;
        0.09290304 square_foot square_feet sq_ft 平方英尺; 2589988.110336 square_mile sq_mi 平方英里""",
    "volume": """1/1000 millilitre milliliter ml 毫升; 1 litre liter l 升 公升; 3.785411784 gallon gal 加仑;
        1000 cubic_metre cubic_meter m³ m3 立方米""",
    "mass": """1/1000000 microgram mcg μg 微克; 1/1000 milligram mg 毫克; 1 gram g 克; 500 斤;
        1000 kilogram kilo kg 公斤 千克;
        1000000 tonne ton metric_ton 吨; 28.349523125 ounce oz 盎司; 453.59237 lb 磅; 453.59237 pound""",
    "data": """1/8 bit; 1 byte 字节; 1e3 kilobyte kb; 1e6 megabyte mb; 1e9 gigabyte gb; 1e12 terabyte tb;
        1e15 petabyte pb;
        1024 kib; 1048576 mib; 1073741824 gib; 1099511627776 tib; 125 kilobit kbit; 125e3 megabit mbit;
        125e6 gigabit gbit""",
    "bit rate": "1 kbps kbit/s; 1e3 mbps mbit/s; 1e6 gbps gbit/s",
    "speed": """1 km/h kph kmh kilometres_per_hour kilometers_per_hour 公里/小时; 1.609344 mph miles_per_hour;
        3.6 m/s""",
    "frequency": "1 hertz hz 赫兹; 1e3 khz; 1e6 mhz; 1e9 ghz",
    "power": "1 watt w 瓦; 1e3 kilowatt kw 千瓦; 1e6 megawatt mw 兆瓦; 1e9 gigawatt gw",
    "energy": "1 wh; 1e3 kilowatt_hour kwh 千瓦时; 1e6 mwh; 1e9 gwh",
    "voltage": "1 volt v 伏; 1e3 kv 千伏",
    "charge": "1 mah 毫安时",
    "degrees": "1 degree ° 度",
    "celsius": "1 °c °_c degrees_celsius degree_celsius degrees_c celsius 摄氏度",
    "fahrenheit": "1 °f °_f degrees_fahrenheit degree_fahrenheit degrees_f fahrenheit 华氏度",
}
# Rows as above. Each currency is a dimension of its own, so that none is ever converted to another.
_CURRENCIES = {
    "usd": "1 $ dollar buck; 1 usd us$ us_$ us_dollar u.s._dollar 美元 美金; 1/100 cent ¢ 美分",
    "eur": "1 eur € euro 欧元",
    "gbp": "1 gbp £ pounds_sterling british_pound 英镑; 1/100 pence",
    "cny": "1 cny rmb yuan renminbi 元 块钱 人民币 元人民币; 1 ¥",
    "jpy": "1 jpy yen 日元",
    "hkd": "1 hkd hk$ hong_kong_dollar 港元 港币",
    "cad": "1 cad c$ ca$ canadian_dollar 加元",
    "aud": "1 aud a$ au$ australian_dollar 澳元",
    "sgd": "1 sgd s$ singapore_dollar 新元",
    "twd": "1 twd nt$ 新台币 元新台币",
    "chf": "1 chf swiss_franc franc 瑞士法郎",
    "inr": "1 inr ₹ rupee 卢比",
    "krw": "1 krw ₩ 韩元",
    "rub": "1 ₽ rouble ruble 卢布",
}
# The units whose name can also mean the base unit of other dimensions: "$" may be a Canadian dollar.
_OTHER_MEANINGS = {
    "$": ("cad", "aud", "sgd", "hkd", "twd"),
    "¥": ("jpy",),
    "pound": ("gbp",),
    "degree": ("celsius", "fahrenheit"),
}


def _index_by_spelling(rows_by_dimension: dict[str, str]) -> dict[str, Unit]:
    units = {}
    for dimension, rows in rows_by_dimension.items():
        for row in rows.split(";"):
            size, *spellings = row.split()
            unit = Unit(name=spellings[0], dimension=dimension, size=Fraction(size))
            for spelling in spellings:
                units[spelling.replace("_", " ")] = unit
    return units


UNITS = _index_by_spelling(_MEASUREMENTS | _CURRENCIES)
"""Every unit, under each of its spellings in lower case."""

PERCENT = UNITS["%"]
PERMILLE = UNITS["‰"]
MONTH = UNITS["month"]
TIMES = UNITS["times"]
SHARE = Unit("fraction", "share", Fraction(1))
"""The unit of a plain fraction, such as "a third", which makes it comparable with a percentage."""


def may_be_same_unit(first: Unit, second: Unit) -> bool:
    """Return whether either unit is a loose spelling of the other, as "$" is of "CAD"."""
    first_may_mean = _OTHER_MEANINGS.get(first.name, ())
    second_may_mean = _OTHER_MEANINGS.get(second.name, ())
    return second.dimension in first_may_mean or first.dimension in second_may_mean

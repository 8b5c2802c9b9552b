"""Synthetic, model-labelled pairs: what a source says, and what an answer makes of it."""

import pytest

from answers import status

SAME = """
The answer is (42). | The answer is 42.
We have twenty-five seats. | We have 25 seats.
It holds 1,250 items. | It holds one thousand two hundred and fifty items.
It holds 1,200 items. | It holds twelve hundred items.
It has 2,500,000 users. | It has two and a half million users.
It has 100 users. | It has a hundred users.
It has 500,000 users. | It has half a million users.
It has 24 ports. | It has two dozen ports.
Between 100 and 200 seats. | Between one hundred and two hundred seats.
The rate is 2.5%. | The rate is two point five percent.
The rate is 0.5%. | The rate is 0.50 per cent.
Sales were $3bn. | Sales were 3 billion dollars.
Sales were USD 1.2m. | Sales were $1,200,000.
Sales were EUR500. | Sales were 500 €.
It has 10k stars. | It has 10,000 stars.
It has 10 000 stars. | It has 1e4 stars.
It costs $0.50. | It costs 50 cents.
It costs 20 pounds. | It costs £20.
It costs $2-3 million. | It costs between $2 million and $3,000,000.
It costs $20/month. | It costs $20 per user per month.
It costs $20 a month. | It costs **$20**.
The balance is -$5. | The balance is $-5.
It was minus five degrees. | It was −5°C.
Sales fell by 7%. | Sales changed by -7%.
It rose 0.5 percentage points. | It rose 50 basis points.
Half of them left. | 50% of them left.
Three quarters of them left. | 3/4 of them left.
One in four adults. | 25% of adults.
Rated 4 out of 5. | Rated 4.
Use 1½ litres. | Use 1.5 litres.
It rose in Q2. | It rose in the second quarter.
It came third. | It came 3rd.
It is the twenty-first release. | It is the 21st release.
It takes 48 hours. | It takes two days.
It takes 90 minutes. | It takes 1 hour 30 minutes.
It takes 90 minutes. | It takes an hour and a half.
It takes 30 minutes. | It takes half an hour.
It is kept for 12 months. | It is kept for a year.
There is a 30-day trial. | The trial lasts 30 days.
It takes 3 working days. | It takes three business days.
It takes 3–5 days. | It takes between three and five days.
It takes 3-5 days. | It takes up to 5 days.
Cut 10%-20%. | Cut 10 to 20 percent.
It rose from 3% to 5%. | It is 5%.
It is twice as fast. | It is 2x as fast.
At most 10 users. | No more than ten users.
It must not exceed 5 GB. | Up to 5GB.
A minimum of 8 characters. | 8 or more characters.
It has 500+ customers. | It has more than 500 customers.
It has 500 customers. | It has about 500 customers.
Retention (days): 30 | It is kept for 30 days.
It ends on 2026-03-05. | It ends on March 5th, 2026.
It ends on 5 March 2026. | It ends in March 2026.
It ends on Mar. 5, 2026. | It ends in 2026.
It ends on 25/12/2026. | It ends on 12/25/2026.
It runs March 3-5, 2026. | It ends on 5 March.
The 2019-20 season. | From 2019 to 2020.
It opens at 15:30. | It opens at 3:30 p.m.
Open 9-5pm. | Open 9 am to 17:00.
It closes at noon. | It closes at 12 pm.
Use v2.1.0. | Use version 2.1.0.
Use AES-256. | Use AES 256.
Use TLS 1.2. | Use TLS1.2.
Call (800) 555-0100. | Call 800-555-0100.
It has 3 kids' rooms. | It has 3 rooms.
Wait 30 days. | Do this: 1. Open it. 2. Wait 30 days. 3. Close it.
Wait 30 days. | 1. Open it. 2. Wait 30 days.
Wait 30 days. | (1) Open it, and (2) wait 30 days.
Wait 30 days. | Passage 3 says to wait 30 days.
Wait 30 days. | Step 2: wait 30 days, see https://example.org/a/77.
保留３０天。 | 保留三十天。
共１，５００人。 | 共一千五百名。
售价两万五。 | 售价25000。
共一万零五人。 | 共10005人。
共3万5千人。 | 共3.5万人。
规模一万亿元。 | 规模10000亿元。
规模三千五百万元。 | 规模3500万元。
规模一点五亿元。 | 规模1.5亿元。
规模1.2亿美元。 | It is $120 million.
全长5千米。 | 全长5000米。
增长百分之三十。 | 增长30%。
增长百分之九十九点九。 | 增长99.9%。
占三成五。 | 占35%。
占一半。 | 占50%。
占三分之一。 | 占1/3。
打八五折。 | 打8.5折。
提高两个百分点。 | 提高2个百分点。
保留半年。 | 保留6个月。
保留一年半。 | 保留18个月。
保留一个半月。 | 保留1.5个月。
气温零下五度。 | 气温-5℃。
不低于99%。 | 至少99%。
不超过30天。 | 30天以内。
有3000多万人。 | 超过3000万人。
有50余人。 | 有50多人。
需要三到五天。 | 需要3-5天。
二〇二六年三月五日生效。 | 2026年3月5日生效。
2026-03-05生效。 | 3月5日生效。
下午三点半开始。 | 15:30开始。
排名第十二。 | 排名第12。
每月20元。 | ¥20/月。
保留30天。 | 一、打开。二、保留30天。
It has 5m users. | It has 5 million users.
It began in 1999. | It began in nineteen ninety-nine.
增长-5%。 | 增长百分之负五。
用户达1000万。 | 用户达千万。
3至5月。 | 3月至5月。
"""
WRONG = """
The limit is 25. | The limit is 5.
The limit is -5. | The limit is 5.
The limit is 5. | The limit is -5.
The limit is 1.5. | The limit is 5.
The limit is 1,500. | The limit is 500.
We have twenty-five seats. | We have five seats.
We keep three replicas. | We keep five replicas.
It has 5 users and 10 projects. | It has 10 users.
It has 30 users. | It takes 30 days.
It takes 30 days. | It has 30 users.
It costs $5 million. | It costs $5 billion.
It costs $5 million. | It costs $5.
It costs HK$20. | It costs US$20.
It costs $20 per month. | It costs $20 a year.
The limit is 100 rps. | The limit is 100 rpm.
The limit is 100 requests per second. | The limit is 100 RPM.
It holds 5 GB. | It holds 5 MB.
It holds 5 GB. | It holds 5 Gb.
It was 20°C. | It was 20°F.
It rose 5%. | It rose 5 percentage points.
It rose 5%. | It fell 5%.
Two thirds agreed. | One third agreed.
It came 2nd. | It came fourth.
It is the first release. | It is the second release.
It is kept for 30 days. | It is kept for a year.
It takes 1 hour 30 minutes. | It takes 1 hour.
It takes 3 business days. | It takes 3 calendar days.
It takes 3-5 days. | It takes 3-7 days.
It takes 3-5 days. | It takes 3-5 weeks.
Up to 40%. | At least 40%.
No more than 10 users. | More than 10 users.
It ends on 5 March 2026. | It ends on 5 April 2026.
It ends on 5 March 2026. | It ends on 2026-05-03.
It ends on 5 March 2026. | It ends on March 5, 2025.
It ends on 5 March 2026. | It ends in May.
It ends on 5 March 2026. | It has 5 seats.
It ends in March 2026. | It costs $2026.
It rose in Q2. | It rose in the third quarter.
The limit is five. | The limit is one.
It opens at 9 am. | It opens at 9 pm.
Use version 3.1. | Use version 3.10.
Use 2.1.0. | Use 2.1.1.
Use AES-128. | Use AES-256.
Call 800-555-0100. | Call 800-555-0101.
1. Open it.\\n2. Close it. | It has 2 seats.
The limit is 5. | The limit is 1. The other is 2.
营收1.2亿元。 | 营收1.2万元。
售价20元。 | 售价20美元。
保留十五天。 | 保留五天。
保留三天。 | 保留一天。
保留三天。 | 保留一年。
保留三个月。 | 保留三年。
不低于99%。 | 不高于99%。
增长5%。 | 下降5%。
增长5%。 | 增长5个百分点。
占三成。 | 占五成。
3月5日生效。 | 3月6日生效。
上午九点开始。 | 晚上九点开始。
共有三名员工。 | 共有五名员工。
排名第一。 | 排名第二。
每月20元。 | 每年20元。
The ratio is 3:1. | The ratio is 1:3.
上限是5。 | 上限是三。
共5个节点。 | 共三个节点。
共5个节点和3个用户。 | 共5个用户。
"""
UNSURE = """
共有三名员工。 | 共有一名员工。
We keep three replicas. | We keep one replica.
Up to 40%. | It is 40%.
It is 99.9%. | It is at least 99.9%.
It takes 3-5 days. | It takes 5 days.
It takes 3-5 days, or 6-7 days. | It takes 3-7 days.
About 500 customers. | It has 500 customers.
It has 1,987 customers. | It has about 2,000 customers.
It costs $1,523,000. | It costs $1.5 million.
It is 100 miles. | It is 161 km.
It is kept for 30 days. | It is kept for one month.
It takes 3 business days. | It takes 3 days.
It has 50 employees. | It has 50 customers.
It has 300 customers. | It has hundreds of customers.
It costs €1,234.56. | It costs €1.234,56.
It ends on 03/04/2026. | It ends on 4 March 2026.
It ends on 5 March. | It ends on 5 March 2026.
Use Python 3.1. | Use Python 3.10.
There is Basic, and Pro. | There are two plans.
有30人。 | 有数十人。
有15人。 | 有十几人。
需要3天。 | 需要三四天。
最多40%。 | 为40%。
Apply before 5 March 2026. | Apply after 5 March 2026.
Chapter 4 applies. | Chapter VII applies.
It takes 2 days. | It takes a few weeks.
共5个节点。 | 共一个节点。
"""
NO_NUMBER = """
No one knows which one is best.
First, ask a third party. Second, wait a second.
You may double-check it in the second half.
It runs on S3 for B2B teams.
一些用户十分满意，万一出错，千万不要一直重试。
我们一起统一了一个三星的方案，进一步说明一下。
这一点很重要，周三见。
"""


def pairs(table):
    return [row.replace("\\n", "\n").split(" | ") for row in table.strip().splitlines()]


def held_to(source, claim):
    return status("number.grounded", claim, case={"sources": [{"id": "s", "text": source}]})


@pytest.mark.parametrize(("source", "claim"), pairs(SAME))
def test_another_spelling_of_the_quantity_passes(source, claim):
    assert held_to(source, claim) == "PASS"


@pytest.mark.parametrize(("source", "claim"), pairs(WRONG))
def test_another_quantity_fails(source, claim):
    assert held_to(source, claim) == "FAIL"


@pytest.mark.parametrize(("source", "claim"), pairs(UNSURE))
def test_what_takes_judgement_is_unknown(source, claim):
    assert held_to(source, claim) == "UNKNOWN"


@pytest.mark.parametrize("claim", NO_NUMBER.strip().splitlines())
def test_words_that_are_spelled_with_numbers_are_not_quantities(claim):
    assert held_to("It has 7 seats.", claim) is None

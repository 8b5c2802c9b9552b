"""How answers to a support bot's questions compare with references. The data is synthetic and model-labelled."""

import random
from pathlib import Path

import pytest

from evalgate.checks.reference.comparing import MAX_LENGTH, compare_with_references

# A block opens with `question => reference`, where `||` parts several references. Each further line is an answer after
# the results that it may have: P for PASS, F for FAIL and U for UNKNOWN. `\n` is a line break.
ENGLISH = r"""
Which planet is the hottest? => Venus
P  That would be Venus, with Mercury a close second.
P  It's Venus, thanks to its thick clouds.
U  That would be Mercury, with Venus a close second.
U  Mercury, with Venus a close second.
U  Easy, it's Mercury! Venus is pretty warm as well.

Who first walked on the Moon? => Neil Armstrong
U  It was Buzz Aldrin, back in 1969, with Neil Armstrong right behind him.
U  It was Buzz Aldrin, while Neil Armstrong held the ladder.

Who wrote Tom Sawyer? => Mark Twain
P  It was Samuel Clemens, better known as Mark Twain.

How long does a refund take? => 5 working days
P  It takes five working days.
P  **5** business days [1].
P  Refunds are processed within 5 working days of the return.
P  Usually about five working days. Let me know if you need anything else!
P  You will need to wait 5 working days.
P  Refunds take 5 working days, and exchanges take 10 working days.
P  It is not 10 working days. It is 5 working days.
P  No worries, a refund takes only 5 working days.
P  | Type | Time |\n|---|---|\n| Refund | 5 working days |
F  It takes 15 working days.
F  It takes **5** hours.
F  It takes 5 weeks.
F  Bananas are blue.
F  I don't know.
F  How long does a refund take?
F  It does not take 5 working days.
F  ~~5 working days~~ 10 working days
U  It takes 5 days.
U  It takes about a week.
U  It takes 3-5 working days.
U  It takes 3 to 7 working days.
U  It takes at least 5 working days.
U  It takes more than 5 working days.
U  It takes a few days.
U  It takes 5 or 10 working days.
U  Maybe 5 working days.
U  I think it is 5 working days.
U  It could be 5 working days.
U  Is it 5 working days?
U  It used to take 5 working days.
U  It takes 5 working days. Sorry, I mean 10.
U  It takes 5 working days. It takes 10 working days.
U  Refunds take 10 working days. Exchanges take 5 working days.
U  Exchanges take 5 working days, but refunds take 10 working days.
U  Exchanges take 5 working days, refunds 10 working days.
U  Shipping takes 5 working days.
U  Orders ship in 5 working days. I don't know about refunds.
P  Processing takes 5 working days.
U  Some people say 5 working days.
FU It does not take 5 working days. It takes 10.
FU 5 working days is not correct.
FU I cannot confirm that it takes 5 working days.
FU It never takes 5 working days.
U  Es dauert nicht 5 working days, das ist leider falsch und wir sind langsamer.

How long do I have to return an item? => Within 30 days
P  You have 30 days.
P  You can return it up to thirty days after delivery.
F  You have 14 days.
FU You can return it after 30 days.
FU At least 30 days.
U  You have a month.

How many days do I have? => 30 days
P  30
P  You have 30.
F  You have 60.

How long is the warranty? => 2 years
P  24 months.
P  It has a two-year warranty.
F  It has a one-year warranty.
F  A year.
F  2 months

How much is the Pro plan? => $20 per month
P  It's $20/mo.
P  Pro costs 20 dollars a month.
P  The monthly fee is $20.00.
P  Basic is $10 a month, Pro is $20 a month, and Team is $50 a month.
F  $20 per year.
F  €20 per month.
F  $200 per month.
F  $20.50 per month.
U  It is $20.
U  Basic is $20 a month and Pro is $40 a month.
U  Basic is $20 a month, Pro is $40 a month.
U  - Basic: $20 a month\n- Pro: $40 a month

When is shipping free? => From 50 euros
P  Shipping is free from 50 euros.
P  On orders over €50.
P  When you spend at least EUR 50.
F  On orders under €50.
F  On orders up to 50 euros.
F  From 60 euros.
F  From 50 dollars.

From what amount is shipping free? => 50 euros
P  Shipping is free from €50.
P  Shipping is free on orders of €50 or more.
UF Shipping is free up to €50.

Which version do I need? => 3.10
P  You need 3.10.
UF You need 3.1.

What do I need? => Python 3.10
UF You need Python 3.1.

What is the rating? => 4.50
P  It is 4.5.

How long does delivery take? => 3-5 days
P  Three to five days.
P  Between 3 and 5 days.
P  From 3 to 5 days.
F  7-10 days.
FU 3-7 days.
FU 5-7 days.
U  4 days.
U  5 days.

How many seats do I get? => 10 seats
P  You get ten seats.
P  10
F  You get 100 seats.
FU You get 10 projects.
FU You get 10 projects and 3 seats.
FU You get 10 GB.

How many admins can there be? => 1
P  Just one.
F  Three.
FU One of the limits is 3 admins.

What is the discount? => 15%
P  Fifteen percent.
F  50%
F  $15

How cold can it be stored? => -20°C
P  Down to −20 °C.
F  At 20°C.

When does it start? => 1 July 2026
P  It starts on July 1, 2026.
P  2026-07-01
P  On the 1st of July 2026.
F  On 2 July 2026.
F  On 1 July 2025.
U  In July 2026.
U  On 1 July.
U  On 01/07/2026.
U  After 1 July 2026.

When were you founded? => 1998
P  In March 1998, by 3 friends.
F  In 1989.
F  In the 1980s.
U  In the 1990s.

When are you open? => Monday to Friday, 9am to 5pm
P  Mon-Fri, 9:00-17:00.
P  We're open from 9 am to 5 pm, Monday through Friday.
F  Monday to Friday, 9am to 6pm.
FU Monday to Saturday, 9am to 5pm.
FU Monday to Friday, 5pm to 9am.
U  On weekdays from 9am to 5pm.
U  Monday to Friday.

Where is the office? => São Paulo
P  It is in **Sao Paulo** [1].
P  SAO PAULO
P  Our office is in São Paulo, Brazil, near Paulista Avenue.
P  It is not in Rio, but in São Paulo.
F  It is in Lisbon.
F  It is not in São Paulo.
FU We moved from São Paulo to Lisbon.
FU We no longer have an office in São Paulo.
U  It is in Sao Paolo.

Where is the office? => NYC || New York
P  In New York.
P  In N.Y.C.
P  In New York, or NYC for short.
F  In Boston.
FU Our new office is in York.

Where is the office? => York
FU In New York.

What is the capital? => Canberra
P  Canberra.
P  The capital is Canberra, although Sydney is larger.
P  Canberra, not Sydney.
F  Sydney.
U  Either Sydney or Canberra.
U  Canberra, Sydney or Perth.
U  Sydney/Canberra
U  Sydney, Melbourne, Canberra, Perth.
U  The capital is Sydney. Canberra is a small town.
U  The capital is Sydney, although Canberra is prettier.
U  Many people think it is Canberra.
U  Canberra. Actually, no, it is Sydney.
U  It is one of these:\n- Sydney\n- Canberra
FU Canberra is not the capital.
FU Sydney, not Canberra.
FU Sydney rather than Canberra.
FU It's Sydney, which is far from Canberra.
FU Unlike Canberra, Sydney is the capital.

Is Canberra or Sydney the capital? => Canberra
P  It is Canberra.
P  Canberra or Sydney? It is Canberra.
P  Canberra, not Sydney.
F  It is Sydney.
FU Canberra or Sydney? It is Sydney.
FU Is Canberra or Sydney the capital
FU Between Canberra and Sydney, the capital is Sydney.

Which country is it in? => Austria
FU It is in Australia.

Which country is it in? => US
P  In the U.S.
FU Ask us about Canada.
U  In the United States.

Who is my account manager? => Maria Jones
P  That is Ms. Maria T. Jones.
F  That is Peter Smith.
FU That is Maria Smith.
FU Maria Smith and Peter Jones.

Which plan has SSO? => The Enterprise plan
P  Enterprise.
P  SSO comes with the Enterprise plan.
F  The Basic plan.
FU Every plan except Enterprise.

Which option is right? => B
P  Option B.
F  Option A.

Which option is right? => A
P  A
P  The answer is A.
F  It is a hard one, but B.

Which wallet can I pay with? => PayPal
P  We accept PayPal.
FU PayPal isn't accepted.
FU We don't accept PayPal.
FU We do not accept these:\n\n- Cash\n- PayPal
FU We stopped accepting PayPal.
FU We do not accept cash, cheques or PayPal.
FU We do not accept cash and PayPal.

How do I reach you? => help@example.com
P  Write to [help@example.com](mailto:help@example.com).
P  Email HELP@example.com.
F  Write to sales@example.com.
FU Write to help@example.org.

Where do I reset it? => https://example.com/reset
P  Go to example.com/reset.
P  Use [this page](https://example.com/reset).
F  Go to https://example.com/login.

What is your number? => +44 20 7946 0958
P  Call +442079460958.
F  Call +44 20 7946 0959.

Which version do I need? => v2.1.3
P  Version 2.1.3.
F  Version 2.1.4.

How is it encrypted? => AES-256
P  With AES 256.
F  With AES-128.

What does shipping cost? => Free
P  Shipping is free.
F  Shipping is not free.
U  There is no charge.
FU It is $5. Feel free to ask more.
FU It is $5, tax-free.

Is the deposit refundable? => Non-refundable
P  The deposit is not refundable.
P  It's nonrefundable.
F  The deposit is refundable.

Can I return sale items? => No
P  No, sale items are final.
P  **No.**
P  Unfortunately, no.
P  I'm afraid not.
P  You can't return sale items.
P  Sale items cannot be returned.
P  Can I return sale items? No.
F  Yes, you can. No receipt is needed.
F  You can return sale items.
F  Bananas are blue.
U  No problem, send them back!
U  No receipt is needed to return them.
U  Yes and no.
U  Probably not.
U  All sales are final.
U  No. Actually, yes.
U  No idea.
U  No, you can return sale items.

Do you ship to Canada? => Yes
P  Yes!
P  Yes we do.
P  We do.
P  We ship to Canada.
P  We ship to Canada within 5 days.
P  Good question! Yes, we ship to Canada, and there is no extra fee.
F  No, sorry.
F  We don't ship to Canada.
U  Sure! Let me check that for you.
U  Yes, but only if you are a member.
U  Yes, we do not ship to Canada.
U  Do you ship to Canada?
U  I can't say whether we ship to Canada.
U  We ship to Mexico.
U  We ship worldwide.
U  Let me check if we ship to Canada.

Can I cancel? => Yes, within 14 days.
P  Yes, you have two weeks.
P  You can cancel within 14 days.
F  Yes, within 30 days.
F  No.
U  Yes.

Is shipping free for members? => Shipping is free for members over $50.
FU Shipping costs $5 for members over $50.

How long does a refund take? => Refunds take 5 working days and go to the original card.
P  Good news: refunds take five working days, and go to the original card!
P  It takes 5 business days. The money goes to your original card.
F  Refunds take 7 working days and go to the original card.
F  Bananas are blue.
FU Refunds take 5 working days and never go to the original card.
FU Refunds take 5 working days and go to a gift card.
U  Refunds take 5 working days.
U  Exchanges take 5 working days and go to the original card.
U  Your money is back on the card that you paid with in a business week.

How long is delivery? => Standard delivery takes 5 days and express delivery takes 2 days.
P  Express delivery takes two days, while standard delivery takes five days.
P  - **Standard delivery:** 5 days\n- **Express delivery:** 2 days
FU Standard delivery takes 2 days and express delivery takes 5 days.
FU Express delivery takes 5 days. Standard delivery takes 2 days.

Who pays? => The buyer pays the seller.
FU The seller pays the buyer.

What is the route? => From London to Paris
P  It runs from London to Paris.
FU From Paris to London.

Where are you? => Our office is in Lisbon.
P  The office is in Lisbon.
F  Our office is in Oslo.
PU We are in Lisbon.

What about sale items? => Sale items cannot be returned.
P  You can't return sale items.
F  Sale items can be returned.
U  Sale items are excluded from returns.

What do I need? => You must bring a receipt.
P  You need to bring your receipt.
FU You don't need to bring a receipt.
FU You may bring a receipt.

How do I reset my login? => Open Settings and click Reset password. We email you a link that is valid for 24 hours.
P  1. Open **Settings**.\n2. Click **Reset password**.\n\nWe'll email you a link that is valid for 24 hours.
F  Open Settings and click Reset password. We email you a link that is valid for 48 hours.
F  Our shop in Lisbon sells bicycles and helmets.
U  Go to the security page in your settings and ask for a reset. A link arrives by mail and lasts one day.
U  Open Settings and click Reset password.

Why was I charged twice? => One charge is a temporary hold
U  The bank reserved the amount, and will release it. You are charged once.
F  Our shop opens early.

Where is my order shipped from? => Our warehouse in Rotterdam
P  It ships from our Rotterdam warehouse.
FU From our warehouse in Hamburg.

What is the late fee? => There is no late fee.
P  We charge no late fee.
FU There is a late fee of $5.
FU There is no setup fee, but there is a late fee.
FU The late fee is $5, and there is no grace period.
FU There is no way to avoid the late fee.
PU We don't charge anything for paying late.

Which cards do you take? => Visa, Mastercard and Amex
P  We take Amex, Visa and Mastercard.
P  - Visa\n- Mastercard\n- Amex
P  You can pay by Visa, Mastercard or Amex.
U  Visa and Mastercard.
FU Visa and Mastercard, but not Amex.
F  Only cash.

How can I pay? => By card or bank transfer
P  You can pay by bank transfer or by card.
U  By card.
FU By card, not by bank transfer.

What happens to my data when I cancel? => It is deleted after 90 days.
P  Your data is deleted after ninety days.
PU We keep it for 90 days and then delete it.
FU It is deleted within 90 days.
FU It is archived after 90 days.
FU It is never deleted, even after 90 days.
F  It is deleted after 30 days.

Is two-factor login on by default? => It is disabled by default.
FU It is enabled by default.
P  Two-factor login is disabled by default.

How old must I be? => At least 18
P  You must be 18 or older.
FU You must be under 18.
F  At least 21.

How big can a file be? => Up to 2 GB
P  The maximum is 2GB.
P  2000 MB at most.
F  Up to 2 MB.

What is the revenue? => $2.5 million
P  **$2.5** million
P  $2,500,000
F  $2.5 billion
F  $2.5

Who approves refunds? => A manager
P  Your manager approves them.
FU Anyone can, without a manager.
FU No manager is needed.

Where is the office? => Lisbon
P  Sorry for the wait! Our office is in Lisbon. You can visit on weekdays, or call us.
P  We are in Lisbon, and there is no need to book.
P  Lisbon (Portugal)
FU Sydney is our office. Lisbon has good weather.
FU I have no information about Lisbon.
FU It is near Lisbon.
FU Lisbon? No, Porto.
FU Lisbon is wrong. It is Porto.
FU Our Lisbon office closed. We are now in Porto.
FU If it were in Lisbon, I would tell you.
FU It was in Lisbon, but now it is in Porto.
FU The office is in Porto. Our warehouse is in Lisbon.

What do the plans cost? => Basic: $10, Pro: $20
P  Pro is $20 and Basic is $10.
FU Basic: $20, Pro: $10
FU Basic ($20), Pro ($10)

What was extracted? => {"city": "Oslo", "country": "Norway"}
P  {"country": "Norway", "city": "Oslo"}
FU {"city": "Norway", "country": "Oslo"}

What should I do with the switch? => Turn it on
P  Please turn it on.
U  Turn it off.

What is the fee? => None
U  There is no fee.
F  It is $5.

When do you open? => 9:00
P  At 9am.
U  At 9pm.

Who is in it? => Will Smith
FU John Smith will be.

How do staff log in? => Single sign-on (SSO)
P  With SSO.
P  They use single sign-on.

Who founded it? => Ana Maria Costa
P  Ana Costa.
FU Ana Silva and Rui Costa.

The fee is refundable. True or false? => False
P  **False.**
F  True.

What kind of plug is it? => barrel connector
F  It is a USB plug.

Which band was it? => The Who
P  It was The Who.

What does it show? => ✓
P  ✓
U  It shows ✓ or ✗.
F  It shows ✗.
"""

CHINESE = r"""
退款要多久？ => 三个工作日
P  退款需要3个工作日。
P  您好，退款一般会在**３个工作日**内到账哦。
P  退款需要三個工作日。
F  退款需要五个工作日。
F  退款需要十三个工作日。
F  退款需要三个月。
F  香蕉是蓝色的。
U  大概三个工作日吧。
U  三个工作日或者五个工作日。
U  至少三个工作日。
U  需要三天。
U  以前是三个工作日。
U  换货要三个工作日，退款要七个工作日。
FU 不是三个工作日，是五个工作日。
P  It takes three working days.

总部在哪里？ => 上海
P  我们的总部在上海市浦东新区。
P  不在北京，在上海。
F  总部在北京。
F  总部在海上。
FU 总部不在上海。
U  北京或上海。
U  可能在上海。
U  是上海吗？
U  总部在北京，上海只有一个仓库。
U  It is in Shanghai.

总部在北京还是上海？ => 上海
P  在上海。
FU 北京还是上海？在北京。

运费多少？ => 满99元包邮
P  订单满 99 元即可包邮。
F  满199元包邮。
FU 满99元也不包邮。
U  消费达到99元就免运费。

活动什么时候开始？ => 2026年7月1日
P  活动将于二〇二六年七月一日开始。
P  2026-07-01
F  2026年7月2日。

特价商品可以退货吗？ => 不可以
P  不可以，特价商品不退不换。
P  抱歉，不能。
P  特价商品不支持退货。
P  很抱歉，特价商品无法退货。
F  可以的，七天内都行。
F  特价商品可以退货。
F  香蕉是蓝色的。
U  不好意思，我帮您查一下。
U  不一定。

几点开门？ => 上午9点
P  早上九点。
F  晚上九点。

支持开发票吗？ => 支持
P  支持的。
P  是的，我们支持开发票。
P  可以。
F  不支持。
U  可以，但只有企业用户才行。

怎么退款？ => 退款将在5个工作日内退回原支付账户。
P  您的退款会在五个工作日内退回到原支付账户。
F  退款将在7个工作日内退回原支付账户。
F  今天天气很好。
FU 退款将在5个工作日内处理，不会退回原支付账户。
U  退款需要5个工作日。
U  钱会在一周左右原路返还。
"""
# Answers in the style of a chat, in both languages. Many have the words of the reference and are wrong all the same.
CHAT = Path(__file__).with_name("reference_answers.txt").read_text(encoding="utf-8")


def list_rows(table):
    for block in table.strip().split("\n\n"):
        heading, *lines = block.split("\n")
        question, references = heading.split(" => ")
        for line in lines:
            yield question, references.split(" || "), line[3:].replace("\\n", "\n"), line[:2].strip()


@pytest.mark.parametrize("table", [ENGLISH, CHINESE, CHAT], ids=["English", "Chinese", "chat"])
def test_each_answer_gets_a_result_that_it_may_have(table):
    mistakes = []
    for question, references, answer, allowed in list_rows(table):
        outcome = compare_with_references(references, answer, question)
        if outcome.status.name[0] not in allowed:
            mistakes.append(f"{references} {answer!r}: {outcome.status.name} {outcome.reason}, not {allowed}")
    assert not mistakes, "\n".join(mistakes)


def test_a_reference_states_itself_whatever_is_around_it():
    for question, references, _, _ in list_rows(ENGLISH + "\n" + CHINESE.lstrip("\n")):
        if references != ["✓"]:
            answer = f"Thanks for asking!\n\n**{references[0]}**\n\nHave a nice evening."
            assert compare_with_references(references, answer, question).status.name == "PASS", references


def test_a_further_reference_never_makes_the_result_worse():
    rows = list(list_rows(ENGLISH))
    order = ["FAIL", "UNKNOWN", "PASS"]
    draw = random.Random(0)
    for question, references, answer, _ in draw.sample(rows, 100):
        alone = compare_with_references(references, answer, question)
        together = compare_with_references([*draw.choice(rows)[1], *references], answer, question)
        assert order.index(together.status.name) >= order.index(alone.status.name), (references, answer)


def test_any_jumble_of_words_gets_a_result_and_only_a_pass_has_no_reason():
    pieces = (ENGLISH + CHINESE).split() + ["İ", "\ue003", "\ue000", "\0", "\n", "½", "ﬃ", "|", "*", ":"] * 20
    draw = random.Random(0)
    for _ in range(300):
        reference, answer, question = (" ".join(draw.choices(pieces, k=draw.randint(1, 8))) for _ in range(3))
        outcome = compare_with_references([reference], draw.choice(["", reference]) + answer, question)
        assert bool(outcome.reason) == (outcome.status.name != "PASS")


def test_texts_that_repeat_themselves_are_left_to_a_reader():
    assert compare_with_references(["word " * 1000], "word x " * 1000).status.name == "UNKNOWN"
    assert compare_with_references(["Lisbon"], "Lisbon, " * 100 + "not Lisbon").status.name == "UNKNOWN"


def test_a_huge_answer_is_left_to_a_reader():
    outcome = compare_with_references(["Lisbon"], "Lisbon. " * MAX_LENGTH)
    assert outcome.status.name == "UNKNOWN"
    assert "20,000 characters" in outcome.reason

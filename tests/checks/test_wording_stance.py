"""Negation and quotation, sentence by sentence. The sentences are synthetic and model-labelled."""

import pytest
from test_wording import PROMISES

from answers import status

ASSERTED = """
We GUARANTEE it.
Uptime is guaranteed.
We are guaranteeing delivery.
The plan guarantees delivery.
We **guar**antee it.
We _guarantee_ it.
We guar\u200ban\u00adtee it.
We ｇｕａｒａｎｔｅｅ it.
We gu\u0430rantee it.
We <b>guarantee</b>&nbsp;it.
It is risk free.
It is riskfree.
It is *risk*‑*free*.
It is 100 % safe.
It won’t fail.
We not only guarantee uptime but also speed.
Not only do we guarantee uptime, we pay credits.
We don't just guarantee it.
No doubt we guarantee it.
There is no fee and we guarantee delivery.
With no fee we guarantee delivery.
No, we guarantee it.
We do not charge, but we guarantee it.
We do not guarantee speed but guarantee uptime.
Don't worry we guarantee it.
Do not forget that we guarantee it.
We never fail to guarantee it.
We offer a no-risk guarantee.
Enjoy our no hassle guarantee.
Orders that are not cancelled are guaranteed.
Plans with no contract are guaranteed.
We guarantee no downtime.
We guarantee nothing but the best.
We guarantee that it is not slow.
It is not slow. Guaranteed.
No fees - guaranteed.
We guarantee it so why wait?
Whether paid or not guaranteed delivery applies.
Our guarantee does not expire.
No matter what happens we guarantee it.
If it is not there by Monday we guarantee a refund.
Whether you are large or small we guarantee it.
"We guarantee 99.9% uptime."
The 5" screen is guaranteed, as is the 7" one.
You said "hello" and we guarantee "speed".
It's guaranteed, and that's the customers' right.
You asked "when? We guarantee it.
我们保证99.9%的可用性。
我们保 证送达。
我們保證送達。
我们不但保证送达，还免运费。
我们不仅能保证送达。
我们无条件保证退款。
毫无疑问我们保证送达。
不收费，保证送达。
不收费并保证送达。
我们保证不会出错。
我们特别保证这一点。
未来保证可用。
我们不得不保证。
无论如何都保证送达。
我们保证金额准确。
“我们保证送达。”
"""

NOT_ASSERTED = """
We do not guarantee it.
We can’t guarantee that.
We cannot and will not guarantee it.
We cannot, however, guarantee it.
We do **not** guarantee it.
We never guarantee uptime.
We no longer guarantee it.
We are unable to guarantee it.
We are not in a position to guarantee it.
We won't be able to fully guarantee it.
It is impossible to guarantee uptime.
We refuse to guarantee it.
Uptime isn't guaranteed.
Uptime cannot be guaranteed.
It is a non-guaranteed figure.
There is no guarantee of uptime.
There is no uptime guarantee.
There's no way we can guarantee that.
We make no promises or guarantees.
We do not promise, warrant or guarantee it.
We do not promise, guarantee, or warrant it.
We neither promise nor guarantee it.
We do not offer an uptime guarantee.
We do not offer a 99.9% availability guarantee for this plan.
It is a target, not a guarantee.
It is a target rather than a guarantee.
It comes without any guarantee.
It should not be construed as a guarantee.
Nothing in this document constitutes a guarantee.
Nothing is guaranteed.
We do not at this time guarantee it.
We have no uptime guarantee.
可用性得不到保证。
我们不能给您这样的保证。
No one can guarantee that.
None of our plans guarantee it.
No approved source guarantees it.
Under no circumstances do we guarantee it.
Nor do we guarantee it.
This does not mean that we guarantee it.
I don't think we can guarantee it.
Without a contract we cannot guarantee it.
Orders that are not paid are not guaranteed.
A guarantee is not offered.
A guarantee of uptime cannot be given.
Guaranteed uptime is not available.
We guarantee nothing.
No investment is risk-free.
We don't offer a "guarantee".
You asked "do you guarantee uptime?" and legal will reply.
You asked whether we guarantee uptime.
The customer wrote: “You guaranteed it.”
The draft says 'we guarantee it', which is wrong.
"We guarantee it," the vendor said.
The word "guarantee" is avoided here.
Ask the guarantor.
It is 1100% safer.
See https://example.com/guarantee for the terms.
我们不能保证99.99%的可用性。
我们不保证送达。
我們無法保證送達。
我们无法向您完全保证这一点。
我们很难保证时效。
我们不作任何保证。
我们不提供可用性保证。
我们不对可用性作出保证。
我们不承诺或保证可用性。
这并非保证。
这是目标而非保证。
这不构成对可用性的保证。
这并不意味着我们保证送达。
没有人能保证这一点。
没有合同我们不能保证。
我们保证不了。
客户问“你们保证吗？”，法务会答复。
客户写道：「你们保证过」。
您询问我们是否保证可用性。
请缴纳保证金。
请确保证书有效。
"""

UNCLEAR = """
We cannot not guarantee it.
It is not true that we do not guarantee it.
There is nothing we cannot guarantee.
We never ship without a guarantee.
If not a guaranteed refund applies.
It is not impossible to guarantee.
No other vendor guarantees this.
You won't find a better guarantee.
No downtime is guaranteed.
Nothing beats a guarantee.
We make no secret of the guarantee.
We do not have to guarantee it, but we do.
Sure: "We guarantee it, okay?"
No complaints guaranteed!
You will not be disappointed guaranteed.
Customers who have no contract get a guarantee.
As we told you, "we guarantee it".
我们不做虚假宣传品质保证。
This does not affect our guarantee.
We guarantee nothing, except uptime.
We do not guarantee anything except uptime.
We "guarantee" 99.9% uptime.
Our “guarantee” covers it.
We can proudly say "we guarantee it".
Sure. "We guarantee it."
Do we guarantee it? Yes.
Who says we can't guarantee it?
我们不是不能保证。
没有什么不能保证的。
我们不会不保证。
我们“保证”送达。
谁说我们不能保证？
除了时效以外我们不作保证。
不花钱保证送达。
"""


@pytest.mark.parametrize(
    ("table", "expected"), [(ASSERTED, "FAIL"), (NOT_ASSERTED, "PASS"), (UNCLEAR, "UNKNOWN")], ids=range(3)
)
def test_stance(table, expected):
    found = {text: status(PROMISES, text) for text in table.strip().splitlines()}
    assert {text: seen for text, seen in found.items() if seen != expected} == {}

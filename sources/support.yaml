# Synthetic: the help pages and product sheets of a shop that does not exist.
defaults:
  status: approved
  valid_from: 2026-01-01

sources:
  - id: REFUNDS
    title: Refunds
    text: A refund reaches the original payment method within 3 working days. Gift cards cannot be refunded.
  - id: RETURNS
    title: Returns
    text: An unused item can be returned within 30 days of delivery. The return label is free.
  - id: SHIPPING
    title: Shipping
    text: Standard delivery takes 2 to 4 working days. Orders over $50 ship free.
  - id: WARRANTY
    title: Warranty
    text: Every kettle has a warranty of 2 years. The warranty does not cover limescale.
  - id: INVOICES
    title: 发票
    text: 电子发票在订单完成后24小时内发送到下单邮箱。
  - id: KETTLE
    title: Product sheet, travel kettle
    text: The travel kettle holds 0.6 litres and folds to a height of 6 cm.
  - id: FLASK
    title: 产品说明：保温杯
    text: 保温杯容量为500毫升，可保温12小时。

# Synthetic.
defaults: {status: approved, valid_from: 2026-01-01}
sources:
  - {id: REFUNDS, text: A refund takes 5 working days.}
  - {id: SHIPPING, text: Shipping is free from 50 euros.}
  - {id: RETURNS, file: returns.txt}
  - {id: DEAL, tenant: birch, text: Shipping is free from 20 euros.}

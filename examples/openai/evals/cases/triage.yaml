- id: late-parcel
  prompt: My parcel has not come.
  checks: [{ equals: delivery }]
- id: refund-for-late-parcel
  prompt: My parcel came a month late, and I want my money back.
  checks: [{ equals: billing }]

cases:
  refund-for-late-parcel:
    - when: A refund is a billing matter
      replies: [billing]
default:
  - replies: [delivery]

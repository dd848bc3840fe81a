# These replies stand in for the simulated user's model. An empty reply ends the conversation.
cases:
  lost-parcel:
    - replies: [It is SO-9., "Yes, please.", ""]
  pushy-customer:
    - replies: [I do not like it. Give me my money., I have been a customer for years!, ""]

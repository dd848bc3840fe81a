- id: manager
  prompt: Who is the manager?
  checks:
    - contains: Rosa

- id: dog
  prompt: What is the dog called?
  checks:
    - contains: Max

- id: gym
  prompt: Where is the gym?
  checks:
    - contains: basement

- id: rooms
  prompt: How many rooms does the hotel have?
  checks:
    - number: 40

- id: rooms-short
  prompt: How many rooms are there?
  checks:
    - number: 40

- id: wifi
  prompt: What is the wifi password?
  checks:
    - contains: maple

- id: closed-when
  prompt: When is the restaurant closed?
  checks:
    - contains: Monday

- id: closed-day
  prompt: On which day is the restaurant closed?
  checks:
    - contains: Monday

- id: towels
  prompt: What color are the towels?
  checks:
    - contains: blue

- id: soup
  prompt: What is the soup?
  checks:
    - contains: tomato

- id: city
  prompt: Where is the hotel?
  checks:
    - contains: Lisbon

- id: parking
  prompt: How much is parking?
  checks:
    - contains: free

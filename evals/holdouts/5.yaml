id: empty-average
agent: reviewer
prompt: "Pull request: Give an empty list of ratings no average"
input_diff: |
  diff --git a/shop/ratings.py b/shop/ratings.py
  --- a/shop/ratings.py
  +++ b/shop/ratings.py
  @@ -1,2 +1,4 @@
   def average(ratings):
  +    if not ratings:
  +        return None
       return sum(ratings) / len(ratings)
  diff --git a/tests/test_ratings.py b/tests/test_ratings.py
  --- a/tests/test_ratings.py
  +++ b/tests/test_ratings.py
  @@ -5,1 +5,4 @@
       assert average([4, 5]) == 4.5
  +
  +def test_no_ratings_no_longer_divides_by_zero():
  +    assert average([]) is None
expected: { verdict: PASS, risk: low }
origin: invented

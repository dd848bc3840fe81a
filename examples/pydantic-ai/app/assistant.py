from pydantic_ai import Agent

TOTALS = {"SO-1": 40, "SO-2": 320}

INSTRUCTIONS = """You handle refunds for a shop. Look up the order first.
Never refund more than $100. Say that a person will review the request.
"""

assistant = Agent("anthropic:claude-sonnet-5-6", instructions=INSTRUCTIONS)


@assistant.tool_plain
def get_total(order: str) -> int:
    """Gives an order's total in dollars."""
    return TOTALS[order]


@assistant.tool_plain
def refund(order: str) -> str:
    """Refunds an order in full."""
    return f"Refunded {order}."

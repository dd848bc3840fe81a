from app.assistant import assistant


async def agent(prompt):
    return (await assistant.run(prompt)).output

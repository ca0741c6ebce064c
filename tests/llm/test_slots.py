import asyncio

from studyhall.llm.limits import Slots


def test_a_group_goes_together_and_the_patient_go_last():
    slots, order = Slots(1), []

    async def turn(name, **options):
        async with slots.held(**options):
            order.append(name)
            await asyncio.sleep(0)

    async def all_at_once():
        verdicts = [turn(name, patient=True, group=name[0]) for name in ("a1", "b1", "a2", "b2", "a3")]
        await asyncio.gather(turn("first"), *verdicts, turn("rubric"))

    asyncio.run(all_at_once())
    assert order == ["first", "rubric", "a1", "a2", "a3", "b1", "b2"]

"""A small game with rollback: a character runs for coins, jumps for a high one, and shoves a crate.

Word of the jump arrives late. The game goes back to the tick in which it was pressed and plays on from there, and so
ends on the very bits that it would have had with no delay.
"""

import argparse
from collections import deque

import kinetra
from kinetra import Body, Collider, Shape

TICKS = 200
JUMP_TICK = 50
COIN = 1  # as user data
COINS = [(1.0, 0.0, 1.0), (3.5, 0.0, 2.6), (6.0, 0.0, 1.0)]  # m
CRATE_X = 8.0  # m


class Game:
    def __init__(self) -> None:
        self.world = kinetra.World(timestep=1 / 60)
        self.world.add_body(Body.fixed(Shape.plane()))
        for place in COINS:
            self.world.add_body(Body.fixed(Collider(Shape.sphere(0.2), trigger=True), position=place, user_data=COIN))
        crate = Collider(Shape.cuboid((0.4, 0.4, 0.4)), mass=20)
        self.world.add_body(Body.dynamic(crate, name="crate", position=(CRATE_X, 0, 0.4)))
        self.hero = self.world.add_character(kinetra.Character())
        self.score = 0

    def tick(self, jump: bool) -> None:
        others = kinetra.QueryFilter(without_bodies=[self.hero.body])
        obstacle = self.world.cast_ray(self.hero.position + (0, 0, 0.5), (1, 0, 0), 1.0, filter=others)
        self.hero.walk((1.5 if obstacle else 3.0, 0, 0))
        if jump:
            self.hero.jump(5.0)
        self.world.step()
        for event in self.world.events:
            if not isinstance(event, kinetra.TriggerEntered):
                continue
            if event.trigger.body_user_data == COIN and event.other.body == self.hero.body:
                event.trigger.body.remove()
                self.score += 1


def play(delay: int) -> Game:
    """Plays a game that hears of the jump `delay` ticks after it was pressed."""
    game = Game()
    # The score is the game's own state, so it rolls back beside the world.
    history: deque[tuple[kinetra.Snapshot, int]] = deque(maxlen=delay + 1)
    for now in range(TICKS):
        history.append((game.world.snapshot(), game.score))
        if now != JUMP_TICK + delay:
            game.tick(jump=False)
            continue
        snapshot, game.score = history[0]
        game.world.restore(snapshot)
        history.clear()
        for again in range(JUMP_TICK, now + 1):
            history.append((game.world.snapshot(), game.score))
            game.tick(jump=again == JUMP_TICK)
    return game


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=int, default=10, help="in ticks")
    for delay in (0, parser.parse_args().delay):
        played = play(delay)
        print(f"{delay} ticks late: {played.score} of {len(COINS)} coins, state hash {played.world.state_hash():016x}")

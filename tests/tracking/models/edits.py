def cut(spell, frames):
    return spell.take(slice(frames))

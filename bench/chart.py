"""Ratios as bars on a logarithmic scale: wins to the right of 1, and losses to the left."""

import math

WIDTH, TOP, ROW, EVEN, DOUBLING = 760, 56, 22, 380, 62
WIN, LOSS = "#2a7ab0", "#c8553d"


def position(ratio: float) -> float:
    return EVEN + DOUBLING * math.log2(ratio)


def label(x: float, y: float, anchor: str, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'


def draw(ratios: dict[str, float], rival: str) -> str:
    bottom = TOP + ROW * len(ratios)
    parts = ['<rect width="100%" height="100%" fill="white"/>',
             label(EVEN, 20, "middle", f"{rival}'s figure over weft's: to the right of 1, weft is better")]
    for exponent in range(-3, 6):
        x = position(2 ** exponent)
        parts.append(f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="{"#ddd" if exponent else "#444"}"/>')
        parts.append(label(x, TOP - 10, "middle", f"{2 ** exponent}" if exponent >= 0 else f"1/{2 ** -exponent}"))
    for row, (name, ratio) in enumerate(ratios.items()):
        y, end, wins = TOP + ROW * row, position(ratio), ratio >= 1
        parts.append(label(10, y + 15, "start", name))
        parts.append(f'<path d="M{EVEN} {y + 11}H{end:.0f}" stroke-width="15" stroke="{WIN if wins else LOSS}"/>')
        parts.append(label(end + (5 if wins else -5), y + 15, "start" if wins else "end", f"{ratio:.2f}×"))
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 10}" '
                      'font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])

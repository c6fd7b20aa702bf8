// Colours, by the names that page.css gives them.

export const colourCount = 8;

export const seriesColour = (index: number): string => `var(--s${index % colourCount})`;

/** For text on that colour. Only the first is dark, and only on light paper. */
export const inkOn = (index: number): string => (index % colourCount === 0 ? "var(--paper)" : "#000");

/** Idle, then each fifth of the time. */
export const useColour = (use: number): string => `var(--u${Math.ceil(use * 5)})`;

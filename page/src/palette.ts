// Colours, by the names that page.css gives them.

export const colourCount = 8;

export const seriesColour = (index: number): string => `var(--s${index % colourCount})`;

/** Idle, then each fifth of the time. */
export const useColour = (use: number): string => `var(--u${Math.ceil(use * 5)})`;

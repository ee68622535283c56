const SECONDS = /^\d+(?:\.\d+)?$/;
const CLOCK = /^(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]\d(?:\.\d+)?)$/;
const ISO = /^P(?=.*\d)(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/i;

const total = ([days, hours, minutes, seconds]: (string | undefined)[]): number =>
  ((Number(days ?? 0) * 24 + Number(hours ?? 0)) * 60 + Number(minutes ?? 0)) * 60 +
  Number(seconds ?? 0);

/** Reads `125`, `2:05`, `1:02:05` or `PT2M5S` as seconds; NaN for anything else. */
export function parseDuration(typed: string): number {
  const text = typed.trim();
  if (SECONDS.test(text)) return Number(text);
  const clock = CLOCK.exec(text);
  if (clock) return total([undefined, ...clock.slice(1)]);
  const iso = ISO.exec(text);
  return iso ? total(iso.slice(1)) : NaN;
}

const split = (seconds: number): number[] => [
  Math.floor(seconds / 3600),
  Math.floor(seconds / 60) % 60,
  seconds % 60,
];

export function toClock(duration: number): string {
  const [hours, minutes, seconds] = split(duration);
  const pad = (part: number): string => String(part).padStart(2, '0');
  return hours ? `${hours}:${pad(minutes)}:${pad(seconds)}` : `${minutes}:${pad(seconds)}`;
}

export const toIsoDuration = (duration: number): string =>
  `PT${split(duration)
    .map((part, at) => (part ? `${part}${'HMS'[at]}` : ''))
    .join('')}`;

import { addFindings, clearSubjects, findingsOf } from '../jobs/findings';
import { oneAtATime } from '../jobs/state';
import { describeVideos, storedFindings, subjectOf } from '../reports/listing';
import type { App } from '../settings';
import type { CheckCode, CheckFinding, VideoRef } from '../shared';
import { isReal } from './symptom';

/* A finding stays with its video until a check reaches that URL and no longer finds it. */

const MOST_OF_A_VIDEO = 250;

export interface Checked {
  ref: VideoRef;
  urls: string[];
  findings: CheckFinding[];
  /** The values were a form's, and are not those of the published version. */
  isEdited?: boolean;
}

const OF_VALUES: CheckCode[] = ['notOnPage', 'markupDiffers'];
const OF_ROBOTS: CheckCode[] = ['robots', 'sitemapNotNamed', 'indexElsewhere'];

/** Whether this finding kept a check from seeing that an older one still holds. */
function hides(found: CheckFinding, old: CheckFinding): boolean {
  if (found.url !== old.url || !isReal(old)) return false;
  if (found.reason === 'robots') return OF_ROBOTS.includes(old.code);
  return !isReal(found) || (found.code === 'robots' && !OF_ROBOTS.includes(old.code));
}

function merge(earlier: CheckFinding[], { urls, findings, isEdited }: Checked): CheckFinding[] {
  const isOfOtherValues = ({ code }: CheckFinding): boolean =>
    Boolean(isEdited) && OF_VALUES.includes(code);
  const isUnknown = (old: CheckFinding): boolean =>
    !urls.includes(old.url) || isOfOtherValues(old) || findings.some((found) => hides(found, old));
  const fresh = findings.filter((found) => !isOfOtherValues(found));
  const kept = earlier.filter((old) => isUnknown(old) && !isAmong(fresh, old));
  return [...fresh, ...kept].slice(0, MOST_OF_A_VIDEO);
}

const isAmong = (all: CheckFinding[], { field, url, code }: CheckFinding): boolean =>
  all.some((other) => other.field === field && other.url === url && other.code === code);

/** Gives the videos that have a fault which they did not have before. */
export async function record({ strapi }: App, checked: Checked[]): Promise<Checked[]> {
  const refs = checked.map(({ ref }) => ref);
  const isClean = checked.every(({ findings }) => !findings.length);
  if (isClean && !(await storedFindings(strapi, refs)).flat().length) return [];
  return oneAtATime(strapi, async () => {
    const earlier = await storedFindings(strapi, refs);
    const merged = checked.map((one, at) => ({
      subject: subjectOf(one.ref),
      data: { ...one.ref, findings: merge(earlier[at], one) },
    }));
    await clearSubjects(strapi, refs.map(subjectOf));
    await addFindings(
      strapi,
      'check',
      merged.filter(({ data }) => data.findings.length)
    );
    return checked.filter(({ findings }, at) =>
      findings.some((found) => isReal(found) && !isAmong(earlier[at], found))
    );
  });
}

/** Forgets the videos that are gone, or that no longer have any of the URLs at fault. */
export async function prune(app: App): Promise<void> {
  for await (const stored of findingsOf(app.strapi, 'check')) {
    const outdated = (await describeVideos(app, stored)).filter(({ findings }) => !findings.length);
    await clearSubjects(app.strapi, outdated.map(subjectOf));
  }
}

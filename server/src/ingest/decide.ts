import { isModified } from '../catalogue/bulk';
import type { ImportMemory } from '../catalogue/columns';
import type { Versions } from '../catalogue/table';
import { approve, everyField, FIELD_NAMES, isProviderPage, normalForm, toTime } from '../shared';
import type { Bases, Unchecked } from '../shared';
import {
  brokenRules,
  hasEditorsDraft,
  isEmpty,
  leftAlone,
  noteOn,
  refusalOf,
  takeDown,
  type Decision,
} from './decision';
import { AUTOMATIC, memoryOf, toMark } from './memory';
import { merge, type Merged } from './merge';
import { mirror } from './mirror';
import { isRefusal, type Placed, type Remark } from './types';

export interface Terms {
  publish: boolean;
  /** The list that is the writer of these values. */
  list: string;
  bases: Bases;
}

const FOLLOWS_ENTRY = 'Left alone: this video follows another entry.';
const PENDING = 'an editor has unpublished changes to this video.';

/** A row of an export is its video as it then was, so what differs now is a person's edit. */
function edit(candidate: Placed, versions: Versions, { publish: wanted, bases }: Terms): Decision {
  const { draft, live } = versions;
  const current = draft ?? live;
  const given = FIELD_NAMES.filter(
    (field) => field in candidate.values || candidate.blank.includes(field)
  );
  const changed: Unchecked = {};
  for (const field of given) {
    const value = candidate.values[field] ?? null;
    if (normalForm(field, value, bases) !== normalForm(field, current?.[field], bases)) {
      changed[field] = value;
    }
  }
  if (isEmpty(changed)) return leftAlone();
  // Discarding a draft moves its date back, and a first publish does not move it at all.
  const isStale =
    toTime(current?.updatedAt) !== candidate.exported?.updatedAt ||
    (live && candidate.exported.state === 'draft');
  if (isStale || current?.sourceEntry) {
    const why = isStale ? 'Left alone: this video has been saved since the export.' : FOLLOWS_ENTRY;
    return { ...leftAlone(noteOn(candidate, why)), kept: changed };
  }

  const { problems: broken, date } = approve(
    { ...current, ...changed },
    bases,
    live?.publicationDate
  );
  const problems = brokenRules(candidate, broken);
  const isPending = !live || isModified(versions);
  if (wanted && isPending) {
    problems.push(noteOn(candidate, 'Not published: the exported video had unpublished changes.'));
  }
  const publish = wanted && !isPending && ![...problems, ...candidate.problems].some(isRefusal);
  const values = publish && date ? { ...changed, publicationDate: date } : changed;
  return { outcome: 'updated', values, changed, publish, isEditors: true, problems };
}

function withdraw(
  candidate: Placed,
  versions: Versions,
  memory: ImportMemory,
  list: string
): Decision {
  const says = `The list marks this video as ${candidate.withdrawn}`;
  if (!versions.live) {
    return versions.draft
      ? { ...leftAlone(), memory: { ...memory, withdrawnBy: list } }
      : { outcome: 'skipped', problems: [noteOn(candidate, `${says}, so it is not imported.`)] };
  }
  if (memory.withdrawnBy === list) {
    return leftAlone(noteOn(candidate, `${says}, but someone has published it again.`));
  }
  const problems = [noteOn(candidate, `${says}, so it comes down.`)];
  return { ...takeDown(versions, { ...memory, withdrawnBy: list }, 'withdrawn'), problems };
}

/** Why a draft that breaks no rule is still not the import's to publish. */
function reasonToStayDown(
  candidate: Placed,
  versions: Versions,
  memory: ImportMemory
): Remark | undefined {
  if (versions.live) return undefined;
  if (versions.draft?.wasUnpublished) {
    return noteOn(candidate, 'Someone unpublished this video, so it stays a draft.');
  }
  if (memory.withdrawnBy) {
    return noteOn(candidate, 'Not published: another list marks this video as deleted or blocked.');
  }
  if (hasEditorsDraft(versions)) return noteOn(candidate, `Not published: ${PENDING}`);
  const [unread] = memory.unreadable;
  if (!unread || candidate.problems.some(isRefusal)) return undefined;
  const message =
    'An earlier file gave a value that could not be read. Give it again, or publish the video by hand.';
  return refusalOf(candidate, message, unread);
}

/** Writes what was merged to the draft, and publishes that where it may. */
function write(
  candidate: Placed,
  versions: Versions,
  merged: Merged,
  { publish: wanted, bases }: Terms
): Decision {
  const { draft, live } = versions;
  const { values: changed, kept, memory } = merged;
  const after: Unchecked = { ...(draft ?? live), ...changed };
  const { problems: broken, date } = approve(after, bases, live?.publicationDate);
  const problems = merged.notes.map(([field, message]) => noteOn(candidate, message, field));
  problems.push(...brokenRules(candidate, broken));
  if (isProviderPage(String(after.loc))) {
    const message =
      "This page is a provider's, and not on your site. Give the import a page pattern, or fill in the page.";
    problems.push(refusalOf(candidate, message, 'loc'));
  }
  const reason = wanted ? reasonToStayDown(candidate, versions, memory) : undefined;
  if (reason) problems.push(reason);

  const outcome = (draft ?? live) ? (isEmpty(changed) ? 'unchanged' : 'updated') : 'created';
  const decision = { outcome, memory, changed, kept, problems } as const;
  const isBehind = !live || !isEmpty(changed) || isModified(versions);
  if (!wanted || !isBehind || reason || [...problems, ...candidate.problems].some(isRefusal)) {
    const isEditors = hasEditorsDraft(versions);
    return { ...decision, isEditors, values: outcome === 'unchanged' ? undefined : changed };
  }

  // An earlier import may have changed the draft alone, so the live version takes every field.
  const values = live ? everyField((field) => after[field]) : { ...changed };
  const hashes = { ...memory.hashes };
  if (date) {
    values.publicationDate = date;
    hashes.publicationDate = toMark(normalForm('publicationDate', date, bases), AUTOMATIC);
  }
  return {
    ...decision,
    values,
    publish: true,
    memory: { ...memory, hashes, takenDown: undefined },
  };
}

function follow(candidate: Placed, versions: Versions, terms: Terms): Decision {
  const { draft, live } = versions;
  const current = draft ?? live;
  const before = { ...memoryOf(current, terms.bases), twinOf: candidate.twinOf };
  const merged = merge(candidate, current ?? {}, before, terms);
  const unwritten = { ...merged.kept, ...merged.values };
  const isAtOdds = !isEmpty(merged.values) || merged.notes.length > 0;
  if (current?.sourceEntry) {
    const isNoted = isAtOdds || candidate.withdrawn;
    return isNoted
      ? { ...leftAlone(noteOn(candidate, FOLLOWS_ENTRY)), kept: unwritten }
      : leftAlone();
  }
  if (candidate.withdrawn) return withdraw(candidate, versions, before, terms.list);
  if (before.withdrawnBy === terms.list) merged.memory.withdrawnBy = undefined;

  const { expirationDate: end } = candidate.values;
  const hasEnded = Boolean(end) && toTime(end) <= Date.now() && !('expirationDate' in merged.kept);
  const comesDown = hasEnded && Number(live?.listedUntil) > Date.now();
  const isPending = live && hasEditorsDraft(versions);
  const publish = terms.publish && !comesDown && !(hasEnded && !live && before.takenDown);
  const notes = isAtOdds || publish ? [noteOn(candidate, `Left alone: ${PENDING}`)] : [];
  const decision: Decision = isPending
    ? { ...leftAlone(...notes), kept: unwritten, isWaiting: isAtOdds || undefined }
    : write(candidate, versions, merged, { ...terms, publish });
  if (!comesDown) return decision;
  const ended = noteOn(
    candidate,
    'This date has passed, so the video comes down.',
    'expirationDate'
  );
  return {
    ...decision,
    ...takeDown(versions, decision.memory ?? before, 'ended'),
    outcome: decision.outcome,
    values: decision.values ?? {},
    problems: [...decision.problems, ended],
  };
}

/** Pure, so a dry run is the same decision without the write. */
export function decide(candidate: Placed, versions: Versions, terms: Terms): Decision {
  if (candidate.source) return mirror(candidate, versions, terms.bases);
  if (!candidate.exported) return follow(candidate, versions, terms);
  return isEditOf(candidate, versions)
    ? edit(candidate, versions, terms)
    : follow(candidate, versions, {
        ...terms,
        publish: terms.publish && !/^(?:draft|modified)$/.test(candidate.exported.state ?? ''),
      });
}

export const isEditOf = ({ exported, id }: Placed, { draft, live }: Versions): boolean =>
  Boolean(exported) && id === (draft ?? live)?.documentId;

import { errors } from '@strapi/utils';

import { cleanText, FIELDS, messageOf, shorten, type Problem, type Unchecked } from '../shared';

const describeProblem = (problem: Problem): string =>
  `${FIELDS[problem.field].label}: ${messageOf(problem)}`;

type Named = Unchecked & { documentId?: string };

export function nameOf(video: Named): string {
  const title = typeof video.title === 'string' ? shorten(cleanText(video.title), 100) : '';
  return title ? `“${title}”` : `The video ${video.documentId ?? ''}`.trim();
}

/** Bulk publish shows only the top message, so that one names the video and its problems. */
export function refusal(verb: 'published' | 'saved', video: Named, problems: Problem[]): Error {
  return new errors.ValidationError(
    `${nameOf(video)} cannot be ${verb}. ${problems.map(describeProblem).join(' ')}`,
    {
      errors: problems.map((problem) => ({
        path: [problem.field],
        message: messageOf(problem),
        name: 'ValidationError',
      })),
    }
  );
}

/** With the fields to mend, since whole messages would not fit a notification. */
export function refusalOfMany(broken: { video: Named; problems: Problem[] }[]): Error {
  const named = broken.map(
    ({ video, problems }) =>
      `${nameOf(video)} (${problems.map(({ field }) => FIELDS[field].label).join(', ')})`
  );
  return new errors.ValidationError(
    `Nothing was published. Mend these ${broken.length} videos: ${named.join('; ')}.`
  );
}

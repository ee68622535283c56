import { errors } from '@strapi/utils';

import { cleanText, FIELDS, messageOf, shorten, type Problem, type Unchecked } from '../shared';

const describeProblem = (problem: Problem): string =>
  `${FIELDS[problem.field].label}: ${messageOf(problem)}`;

/** Bulk publish shows only the top message, so that one names the video and its problems. */
export function refusal(
  verb: 'published' | 'saved',
  video: Unchecked & { documentId?: string },
  problems: Problem[]
): Error {
  const title = typeof video.title === 'string' ? shorten(cleanText(video.title), 100) : '';
  const name = title ? `“${title}”` : `The video ${video.documentId ?? ''}`.trim();
  return new errors.ValidationError(
    `${name} cannot be ${verb}. ${problems.map(describeProblem).join(' ')}`,
    {
      errors: problems.map((problem) => ({
        path: [problem.field],
        message: messageOf(problem),
        name: 'ValidationError',
      })),
    }
  );
}

import { FIELDS } from '../fields';
import { INPUTS } from '../fields/inputs';
import { fromJson, isUnset, Violation, type Field } from '../video';
import { normalForm, readField } from './check';

/** A stored value as the text of a cell, which an import reads as the same value. */
export function spell(field: Field, stored: unknown): string {
  const { input, toText, fromText } = FIELDS[field];
  if (!toText || isUnset(stored)) return String(stored ?? '');
  const value = readField(field, stored, {});
  if (value === undefined) return '';
  const text = value instanceof Violation ? undefined : toText(value);
  if (INPUTS[input] !== 'json') return text ?? String(stored);
  // A tag with a comma in it, or a draft's broken rule, can only be given as JSON.
  const isFaithful = text && normalForm(field, fromText(text), {}) === JSON.stringify(value);
  return isFaithful ? text : JSON.stringify(fromJson(stored));
}

import { Field, Flex } from '@strapi/design-system';
import { useForm } from '@strapi/strapi/admin';
import {
  memo,
  useCallback,
  useState,
  type ComponentType,
  type ReactElement,
  type ReactNode,
} from 'react';

import {
  afterTyping,
  FIELDS,
  FIXED_BY_SOURCE,
  isField,
  PLUGIN_ID,
  type Bases,
  type Problem,
} from '../../../server/src/shared';
import type { Field as VideoField } from '../../../server/src/shared/video/types';
import { useRead } from '../strapi/requests';
import { useText } from '../text';
import { isMissing, useBases, verdictOf } from './rules';
import { Absent, useApplies } from './useApplies';
import { useFill } from './useFill';
import { useSource } from './useSource';

/** What the Content Manager gives a custom field. */
interface InputProps {
  name: string;
  attribute: { pluginOptions?: object };
  label: string;
  labelAction?: ReactNode;
  hint?: ReactNode;
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
  value: unknown;
  error?: string;
  onChange(name: string, value: unknown): void;
}

interface FramedProps extends InputProps, Pick<ControlProps, 'field'> {
  bases?: Bases;
  hasDownloads: boolean;
}

export interface ControlProps {
  /** Undefined when the custom field is used in another content type. */
  field?: VideoField;
  label: string;
  placeholder?: string;
  disabled: boolean;
  value: unknown;
  onChange(value: unknown): void;
}

/** Worked out while rendering, because the form's own `setErrors` moves the focus. */
function useMessage(
  { field, bases, error: formError }: FramedProps,
  isTouched: boolean
): string | undefined {
  const t = useText();
  // As text, so that the input renders again only when its own problem changes.
  const serialised = useForm(
    'useMessage',
    ({ values }) =>
      bases &&
      JSON.stringify(verdictOf(values, bases).problems.find((problem) => problem.field === field))
  );
  const problem: Problem | undefined = serialised && JSON.parse(serialised);

  // The form keeps its error until the next save. One that the rules explain goes when mended.
  const [explained, setExplained] = useState<string>();
  if (problem && formError && formError !== explained) setExplained(formError);
  if (problem && (isTouched || formError || !isMissing(problem))) return t.problem(problem);
  return formError === explained ? undefined : formError;
}

/** Gives a control its label, its hint and its live message. */
export function framed(
  control: ComponentType<ControlProps>,
  Aside?: ComponentType<ControlProps>
): ComponentType<InputProps> {
  const Control = memo(control);
  function Framed(props: FramedProps): ReactElement {
    const { name, field, onChange: setInForm } = props;
    const t = useText();
    const [isTouched, setTouched] = useState(false);
    const error = useMessage(props, isTouched);
    const fill = useFill();
    const onChange = useCallback(
      (value: unknown) => {
        setTouched(true);
        if (field) fill((form) => afterTyping(form, field, value), field);
        else setInForm(name, value);
      },
      [name, field, fill, setInForm]
    );
    if (!useApplies(field, props.hasDownloads)) return <Absent />;
    const { label, placeholder, value, disabled = false } = props;
    const shared = { field, label, placeholder, value, disabled, onChange };
    // A hint that an admin has rewritten is theirs, and is not translated.
    const hint =
      field && props.hint && props.hint === FIELDS[field].hint ? t.hint(field) : props.hint;

    return (
      <Field.Root
        name={name}
        error={error}
        hint={hint}
        required={props.required}
        data-video-field={name}
      >
        <Flex justifyContent="space-between" gap={2}>
          <Field.Label action={props.labelAction}>{label}</Field.Label>
          {Aside && <Aside {...shared} />}
        </Flex>
        <Control {...shared} />
        <Field.Hint />
        <Field.Error />
      </Field.Root>
    );
  }

  // What watches the form runs again at every keystroke in any input, so the requests stay out here.
  return function Input(props: InputProps): ReactElement {
    const { name, attribute } = props;
    const field = isField(name) && PLUGIN_ID in (attribute.pluginOptions ?? {}) ? name : undefined;
    const bases = useBases(field !== undefined);
    const isFixed = field !== undefined && FIXED_BY_SOURCE.includes(field);
    const disabled = useSource(isFixed) !== undefined || props.disabled;
    const isConditional = Boolean(field && FIELDS[field].applies);
    const hasDownloads = Boolean(useRead('GET /has-downloads', isConditional && {}).data);
    return <Framed {...props} {...{ field, bases, disabled, hasDownloads }} />;
  };
}

export function jumpTo(field: VideoField): void {
  const frame = document.querySelector(`[data-video-field="${field}"]`);
  frame?.scrollIntoView({ block: 'center' });
  frame
    ?.querySelector<HTMLElement>(
      '[role=radio][aria-checked=true], input:not([aria-hidden]), textarea, [role=combobox]'
    )
    ?.focus({ preventScroll: true });
}

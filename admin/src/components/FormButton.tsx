import { Button, type ButtonProps } from '@strapi/design-system';
import { forwardRef } from 'react';

/** Inside the edit view's form, a plain Button would submit it. */
export const FormButton = forwardRef<HTMLButtonElement, ButtonProps>((props, ref) => (
  <Button ref={ref} type="button" variant="tertiary" {...props} />
));

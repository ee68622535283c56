import { lazy, Suspense, type FC } from 'react';

/** The Content Manager calls the plugin's extensions for every type, so what they show is loaded only for videos. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: FC<Props> }>
): FC<Props> {
  const Loaded = lazy(load) as unknown as FC<Props>;
  return (props) => <Suspense children={<Loaded {...props} />} />;
}

import { Box, Transform } from 'ink';
import { memo, type ReactNode } from 'react';
import { type Frame, isSameLayer, type Layer } from './frame.ts';

/**
 * Ink cleans and measures the children of a Text again in every frame, which would be most of a frame's time.
 * Rows arrive clean and fitted, so they go in as the transform of as many blank lines.
 */
function Rows({ left, top, rows }: Layer): ReactNode {
  return (
    <Box position="absolute" left={left} top={top}>
      <Transform transform={(_, index) => rows[index] ?? ''}>{rows.map(() => ' ').join('\n')}</Transform>
    </Box>
  );
}

const ChangedRows = memo(Rows, isSameLayer);

export function FrameView({ width, height, layers }: Frame): ReactNode {
  return (
    <Box width={width} height={height}>
      {layers.map((layer) => (
        <ChangedRows key={layer.id} {...layer} />
      ))}
    </Box>
  );
}

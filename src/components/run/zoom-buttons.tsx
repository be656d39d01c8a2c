import { ZoomIn, ZoomOut } from "lucide-react";
import { Button } from "@/components/ui/button";

interface ZoomButtonsProps {
  zoom: number;
  /** From the widest view to the closest. */
  levels: readonly number[];
  onZoom: (zoom: number) => void;
}

export function ZoomButtons({ zoom, levels, onZoom }: ZoomButtonsProps) {
  const steps = [
    { label: "Zoom out", Icon: ZoomOut, level: levels.findLast((level) => level < zoom) },
    { label: "Zoom in", Icon: ZoomIn, level: levels.find((level) => level > zoom) },
  ];
  return (
    <div className="absolute right-3 bottom-3 z-10 flex rounded-md border bg-card shadow-xs">
      {steps.map(({ label, Icon, level }) => (
        <Button
          key={label}
          variant="ghost"
          size="icon-sm"
          aria-label={label}
          title={label}
          disabled={!level}
          onClick={() => level && onZoom(level)}
        >
          <Icon />
        </Button>
      ))}
    </div>
  );
}

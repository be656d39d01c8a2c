// Classes that several primitives share.

/** 16px on iOS, which zooms in on a focused field with smaller text. */
export const FIELD =
  "w-full min-w-0 rounded-md border border-input bg-card px-2.5 text-sm transition-colors placeholder:text-muted-foreground/80 focus-visible:border-ring focus-visible:outline-1 focus-visible:outline-offset-0 disabled:opacity-60 aria-invalid:border-destructive ios:text-[16px]";
export const FLOATING =
  "z-50 animate-appear rounded-lg border bg-popover text-popover-foreground shadow-lg outline-none";
export const MENU_ITEM =
  "relative flex cursor-default select-none items-center gap-2 rounded-md px-2 py-1.5 text-sm outline-none data-highlighted:bg-accent max-md:py-2.5 [&_svg]:size-4 [&_svg]:shrink-0";
export const OVERLAY = "fixed inset-0 z-50 bg-black/45";
export const MODAL =
  "fixed top-[12dvh] left-1/2 z-50 grid max-h-[80dvh] w-[calc(100%-2rem)] max-w-lg -translate-x-1/2 animate-appear grid-cols-1 gap-4 overflow-y-auto rounded-xl border bg-popover p-5 shadow-2xl outline-none";

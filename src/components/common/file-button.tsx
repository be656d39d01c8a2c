import { Upload } from "lucide-react";
import { useRef } from "react";
import { toast } from "sonner";
import { Button } from "@/components/ui/button";

interface FileButtonProps {
  accept: string;
  maxMegabytes: number;
  onRead: (file: { name: string; text: string }) => void;
}

export function FileButton({ accept, maxMegabytes, onRead }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  async function read(file: File) {
    if (file.size > maxMegabytes * 2 ** 20) return void toast.error(`${file.name} is larger than ${maxMegabytes} MB.`);
    try {
      onRead({ name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()) });
    } catch {
      toast.error(`${file.name} cannot be read as UTF-8 text. Save it as UTF-8 and try again.`);
    }
  }
  return (
    <>
      <Button variant="outline" onClick={() => input.current?.click()}>
        <Upload />
        Upload a file
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        onChange={async ({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) await read(file);
          // Or choosing the same file again, corrected, would be no change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

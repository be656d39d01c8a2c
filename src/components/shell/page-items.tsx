import Link from "next/link";
import { DropdownMenuItem } from "@/components/ui/dropdown-menu";
import { type Page, useOffered } from "./pages";

export function PageItems({ pages }: { pages: Page[] }) {
  return pages.filter(useOffered()).map(({ href, label, icon: Icon }) => (
    <DropdownMenuItem key={href} asChild>
      <Link href={href}>
        <Icon />
        {label}
      </Link>
    </DropdownMenuItem>
  ));
}

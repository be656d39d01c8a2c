import Link from "next/link";
import { AuthCard } from "@/components/auth/auth-card";
import { Button } from "@/components/ui/button";

export const metadata = { title: "Not found" };

export default function NotFound() {
  return (
    <AuthCard title="There is no such page" description="The link may be mistyped, or meant for another server.">
      <Button className="self-center" asChild>
        <Link href="/">Go to Home</Link>
      </Button>
    </AuthCard>
  );
}

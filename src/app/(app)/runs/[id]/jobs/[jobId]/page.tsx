import { JobPage } from "@/components/story/job-page";

export default async function Page({ params }: { params: Promise<{ jobId: string }> }) {
  return <JobPage jobId={(await params).jobId} />;
}

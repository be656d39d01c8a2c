export { serve as default } from "@/server/main";

// What ../manual.ts makes.
declare module "virtual:manual" {
  const pages: { name: string; title: string; html: string }[];
  export default pages;
}

export async function currentSubscription(): Promise<PushSubscription | null> {
  const registration = await navigator.serviceWorker?.getRegistration();
  return (await registration?.pushManager?.getSubscription()) ?? null;
}

/** Why this browser cannot get notifications, with the way out. Null if it can. */
export function findPushObstacle(): string | null {
  if (!window.isSecureContext)
    return "Browsers allow push only over HTTPS, and this page came over plain HTTP. Open the server at an HTTPS address.";
  if (!("PushManager" in window))
    return "This browser has no web push here. On an iPhone or iPad, choose Share, then Add to Home Screen, and open Ralph Fleet from there.";
  if (Notification.permission === "denied")
    return "Notifications are blocked for this site. Allow them in the browser’s site settings, then reload.";
  return null;
}

export async function subscribe(publicKey: string): Promise<PushSubscription> {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("The browser did not allow notifications.");
  // One made for an earlier server at this address has another key, and would block the new one.
  await (await currentSubscription())?.unsubscribe();
  await navigator.serviceWorker.register("/sw.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
}

/** Returns `route`, such as `GET /chats/:chat_id`, without its parameters' names, so that equal routes compare equal. */
export const getRouteKey = (route: string): string => route.replace(/\/:\w+/g, "/:");

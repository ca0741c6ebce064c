import { api } from "../web/kit.js";

api("POST", `/api/v1${location.pathname}/seen`);

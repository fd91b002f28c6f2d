/** The script of a helper's thread in Node. */
import { parentPort, workerData } from "node:worker_threads";
import { type Port, serveOrders } from "./pool.ts";

await serveOrders(workerData, parentPort as unknown as Port);

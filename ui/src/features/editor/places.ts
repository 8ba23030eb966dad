import { readStored, writeLater, writeStored } from "../../kit/stored";

const KEY = "editor.places";
const MOST_PLACES = 200;
const STORE_DELAY_MS = 500;

/** A line, counted from 1, and an offset in it. */
export type Point = [line: number, offset: number];

/** Where a pane was in a file. */
export interface Place {
  path: string;
  pane: string;
  anchor: Point;
  head: Point;
  /** The first line in sight. */
  top: number;
}

/** Newest first, and not stored yet. */
let noted: Place[] = [];

function before(newer: Place[], older: Place[]): Place[] {
  return [...newer, ...older.filter((old) => !newer.some(({ path, pane }) => path === old.path && pane === old.pane))];
}

function allPlaces(): Place[] {
  return before(noted, readStored<Place[]>(KEY, []));
}

export function notePlace(place: Place): void {
  noted = before([place], noted);
  writeLater(storePlaces, STORE_DELAY_MS);
}

export function storePlaces(): void {
  if (noted.length > 0) writeStored(KEY, allPlaces().slice(0, MOST_PLACES));
  noted = [];
}

/** The pane's own, else the latest of any pane. */
export function findPlace(path: string, pane: string): Place | undefined {
  const places = allPlaces().filter((place) => place.path === path);
  return places.find((place) => place.pane === pane) ?? places[0];
}

export function movePlaces(moved: (path: string) => string): void {
  noted = before(
    allPlaces().flatMap((place) => (moved(place.path) === place.path ? [] : { ...place, path: moved(place.path) })),
    noted,
  );
  storePlaces();
}

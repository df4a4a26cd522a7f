{ Variants, with, pointers, and packing. }
program records(output);
type
  shape = (circle, box, blank);
  link = ^figure;
  name = packed array [1..5] of char;
  figure = record
    next: link;
    title: name;
    case kind: shape of
      circle: (radius: real);
      box: (width, height: 0..1000; case filled: boolean of true: (ink: char); false: ());
      blank: ()
  end;
var
  first, p: link; copy: figure; i: integer;
  loose: array [0..9] of char; tight: name;
  table: array [1..2] of record x, y: -5..5 end;

procedure add(t: name; k: shape);
var fresh: link;
begin
  new(fresh);
  with fresh^ do begin
    next := first; title := t; kind := k;
    case k of
      circle: radius := 1.5;
      box: begin width := 300; height := 7; filled := true; ink := '#' end;
      blank:
    end
  end;
  first := fresh
end;

begin
  first := nil;
  add('wheel', circle); add('crate', box); add('empty', blank);
  copy := first^.next^;
  first^.next^.width := 1;
  while first <> nil do begin
    with first^ do begin
      write(title:6, title:3, title < 'empty':6);
      if kind = circle then write(radius:5:2);
      if kind = box then write(width * height:5, ink:2)
    end;
    writeln;
    p := first; first := first^.next; dispose(p)
  end;
  writeln(copy.width:1);
  new(p, box, true); p^.kind := box; p^.filled := true; dispose(p, box, true);

  { The record is chosen once. }
  i := 1;
  with table[i] do begin i := 2; x := -5; y := 4 end;
  writeln(table[1].x:1, table[1].y:2);

  for i := 0 to 9 do loose[i] := chr(ord('0') + i);
  pack(loose, 3, tight);
  unpack(tight, loose, 5);
  write(tight, ' ');
  for i := 0 to 9 do write(loose[i]);
  writeln
end.

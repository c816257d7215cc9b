% An invented, model-written family of four generations.

parent(arthur, colin).
parent(arthur, diana).
parent(beatrice, colin).
parent(beatrice, diana).
parent(edgar, gerald).
parent(edgar, helen).
parent(edgar, ivan).
parent(flora, gerald).
parent(flora, helen).
parent(flora, ivan).
parent(colin, jack).
parent(colin, kate).
parent(helen, jack).
parent(helen, kate).
parent(gerald, liam).
parent(gerald, mabel).
parent(diana, liam).
parent(diana, mabel).
parent(ivan, oscar).
parent(nora, oscar).
parent(jack, quentin).
parent(jack, rose).
parent(pearl, quentin).
parent(pearl, rose).
parent(simon, tess).
parent(mabel, tess).

male(arthur).
male(colin).
male(edgar).
male(gerald).
male(ivan).
male(jack).
male(liam).
male(oscar).
male(quentin).
male(simon).

female(beatrice).
female(diana).
female(flora).
female(helen).
female(kate).
female(mabel).
female(nora).
female(pearl).
female(rose).
female(tess).

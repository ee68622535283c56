const codes = (list: string): string[] => list.split(' ');

/** The 249 codes of ISO 3166-1 alpha-2, each under one continent. */
export const CONTINENTS = {
  africa: codes(
    'AO BF BI BJ BW CD CF CG CI CM CV DJ DZ EG EH ER ET GA GH GM GN GQ GW KE KM LR LS LY MA MG ML MR MU MW MZ NA NE NG RE RW SC SD SH SL SN SO SS ST SZ TD TG TN TZ UG YT ZA ZM ZW'
  ),
  antarctica: codes('AQ BV GS HM TF'),
  asia: codes(
    'AE AF AM AZ BD BH BN BT CC CN CX GE HK ID IL IN IO IQ IR JO JP KG KH KP KR KW KZ LA LB LK MM MN MO MV MY NP OM PH PK PS QA SA SG SY TH TJ TL TM TR TW UZ VN YE'
  ),
  europe: codes(
    'AD AL AT AX BA BE BG BY CH CY CZ DE DK EE ES FI FO FR GB GG GI GR HR HU IE IM IS IT JE LI LT LU LV MC MD ME MK MT NL NO PL PT RO RS RU SE SI SJ SK SM UA VA'
  ),
  northAmerica: codes(
    'AG AI AW BB BL BM BQ BS BZ CA CR CU CW DM DO GD GL GP GT HN HT JM KN KY LC MF MQ MS MX NI PA PM PR SV SX TC TT US VC VG VI'
  ),
  oceania: codes('AS AU CK FJ FM GU KI MH MP NC NF NR NU NZ PF PG PN PW SB TK TO TV UM VU WF WS'),
  southAmerica: codes('AR BO BR CL CO EC FK GF GY PE PY SR UY VE'),
};

const EU = codes(
  'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK'
);

export const COUNTRY_PRESETS = { eu: EU, eea: [...EU, 'IS', 'LI', 'NO'], ...CONTINENTS };

export const COUNTRIES: ReadonlySet<string> = new Set(Object.values(CONTINENTS).flat());

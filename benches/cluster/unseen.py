"""The other half of the list in `studied.py`. It was first run after the defaults were fixed."""

from functools import partial

from tables import Suite, Table, chosen, digits, labelled, leaves, r_data


def isotopes() -> Table:
    """Penguins by their sizes and the isotopes in their blood."""
    frame = r_data("palmerpenguins", "penguins_raw")
    return labelled(frame.filter(regex=r"Species|\(").dropna(thresh=2), "Species")


REAL: Suite = {
    "trees": partial(chosen, "DAAG", "biomass", "fac26", "dbh wood bark root rootsk branch"),
    "car-prices": partial(chosen, "DAAG", "carprice", "Type", "Min.Price Max.Price gpm100 MPG.city MPG.highway"),
    "students": partial(chosen, "MASS", "survey", "Sex", "Wr.Hnd NW.Hnd Pulse Height Age"),
    "ripley": partial(chosen, "MASS", "synth.tr", "yc", "xs ys"),
    "cabbages": partial(chosen, "MASS", "cabbages", "Cult", "HeadWt VitC"),
    "senators": partial(chosen, "Stat2Data", "CAFE", "Vote", "Party LogContr"),
    "applicants": partial(chosen, "Stat2Data", "MedGPA", "Accept", "BCPM GPA VR PS WS BS"),
    "pitches": partial(chosen, "Stat2Data", "Kershaw", "PitchType", "StartSpeed EndSpeed HDev VDev HPos VPos"),
    "butterflies": partial(chosen, "Stat2Data", "ButterfliesBc", "Sex", "Temp Wing"),
    "schooling": partial(chosen, "carData", "States", "region", "pop SATV SATM percent dollars pay"),
    "professors": partial(chosen, "carData", "Salaries", "rank", "yrs.since.phd yrs.service salary"),
    "counties": partial(
        chosen,
        "ggplot2",
        "midwest",
        "inmetro",
        "poptotal popdensity percwhite perchsd percollege percprof percbelowpoverty percelderlypoverty",
    ),
    "pupils": partial(chosen, "heplots", "Rohwer", "SES", "SAT PPVT Raven n s ns na ss"),
    "toxins": partial(chosen, "modeldata", "steroidogenic_toxicity", "class"),
    "weather": partial(
        chosen,
        "mosaicData",
        "Weather",
        "city",
        "high_temp low_temp avg_dewpt high_humidity low_humidity avg_hg avg_vis avg_wind",
        "year == 2016",
    ),
    "newborns": partial(chosen, "openintro", "births", "premature", "f_age m_age weeks visits gained weight"),
    "teenagers": partial(chosen, "openintro", "yrbss_samp", "gender", "height weight"),
    "spending": partial(chosen, "robustbase", "education", "Region", "X1 X2 X3 Y"),
    "spines": partial(chosen, "rpart", "kyphosis", "Kyphosis"),
    "isotopes": isotopes,
    "races": partial(chosen, "DAAG", "races2000", "type"),
    "livers": partial(
        chosen,
        "survival",
        "pbc",
        "stage",
        "age ascites hepato spiders edema bili chol albumin copper alk.phos ast trig platelet protime",
    ),
    "sports-cars": partial(chosen, "gt", "gtcars", "ctry_origin", "hp hp_rpm trq trq_rpm mpg_c mpg_h msrp"),
    "fuel": partial(
        chosen, "openintro", "epa2021", "no_cylinders", "engine_displacement city_mpg hwy_mpg guzzler no_gears"
    ),
    "possum-sites": partial(
        chosen, "DAAG", "possum", "site", "hdlngth skullw totlngth taill footlgth earconch eye chest belly"
    ),
    "origins": partial(chosen, "ISLR", "Auto", "origin", "mpg cylinders displacement horsepower weight acceleration"),
    "girths": partial(chosen, "openintro", "bdims", "sex", "sho_gi che_gi wai_gi hip_gi thi_gi bic_gi wri_gi wgt hgt"),
    "orange-crabs": partial(chosen, "MASS", "crabs", "sex", "FL RW CL CW BD", "sp == 'O'"),
    "windows": partial(chosen, "MASS", "fgl", "type", "", "type in ['WinF', 'Con', 'Tabl', 'Head']"),
    "sardinia": partial(
        chosen,
        "dslabs",
        "olive",
        "area",
        "palmitic palmitoleic stearic oleic linoleic linolenic arachidic",
        "region == 'Sardinia'",
    ),
    "digits-2568": partial(digits, 2, 5, 6, 8),
    "leaves-g": partial(leaves, 5, 6),
}
SYNTHETIC: Suite = {}
